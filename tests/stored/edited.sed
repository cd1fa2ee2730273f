# The edit that is made to scene.ini, during the recording or after the state was saved.
/^\[emitter edited\]/,/^gain/ s/0.01/0.04/
/^\[emitter cut\]/,/^gain/ d
$ a [emitter added]\nsound = hum\ngain = 0.02
