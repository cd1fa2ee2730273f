# shellcheck shell=bash
# What every engine client must do, against a real server.

# shellcheck source=tests/clients/lib.sh
. tests/clients/lib.sh

check_spawning() {
    order 'set 0 /listener/position 1 0 0' 'set 0 /param/rain 0.25' \
        'emitter 1 hum torch' 'set 1 loop 1' 'set 1 tags lights' 'set 1 gain 0.5' 'move 1 5 0 0' \
        'emitter 2 é~a a/*[b]~c' 'set 2 loop 1' 'move 2 -1.5 0 1e-3' \
        'ambience 3 hum cave' 'set 3 sphere -9 0 0 5' 'set 3 attenuation_distance 10' \
        'emitter 4 tick' 'emitter 5 fire speech'
    wait_for has_printed '^ended 4 finished'
    check_scene
    wait_until '/emitter/torch-*/level' 0.125
    wait_until '/emitter/a___b__c-*/sound' '"é a"'
    wait_until /status/emitters 4
}

check_scene() {
    wait_until /listener/position '1 0 0'
    wait_until /param/rain 0.25
    wait_until '/emitter/a___b__c-*/position' '-1.5 0 0.001'
    wait_until '/ambience/cave-*/level' 0.5
    expect_contains 'the tags' "$(earfieldctl get '/emitter/torch-*/tags')" lights
}

# What another client has changed stays, so the unchanged value was not sent.
check_only_changes_go() {
    earfieldctl send '/emitter/torch-*/position' 7 7 7
    earfieldctl send /param/rain 1
    order 'move 1 5 0 0' 'set 0 /param/rain 0.25'
    sync_client
    reads '/emitter/torch-*/position' '7 7 7' || fail 'an unchanged position was sent'
    reads /param/rain 1 || fail 'an unchanged parameter was sent'
    earfieldctl send /param/rain 0.25
}

check_glide() {
    order 'emitter 6 hum swell' 'set 6 loop 1' 'set 6 gain 0.25' 'glide 6 gain 1 1000'
    wait_for is_gliding
    order 'send 6 pause 1'
    wait_until '/emitter/swell-*/state' paused
    order 'stop 6'
    wait_until /status/emitters 4
}

is_gliding() {
    [[ $(earfieldctl get '/emitter/swell-*/gain') =~ (^| )0\.25[0-9]+$ ]]
}

# The client hears that its queue has run out only after another line has started the emitter again.
check_late_line() {
    local guard
    order 'emitter 6 fire guard' 'send 6 queue tick'
    wait_until '/emitter/guard-*/sound' fire
    guard=/emitter/$(earfieldctl get '/emitter/guard-*/sound' | cut -d / -f 3)
    sync_client
    sync_client
    kill -STOP "$client_pid"
    earfieldctl send "$guard/seek" 199.9
    wait_until "$guard/state" stopped
    earfieldctl send "$guard/queue" fire
    kill -CONT "$client_pid"
    sync_client
    sync_client
    ! has_printed '^ended 6' || fail 'a sound that plays on was given up'
    order 'send 6 seek 199.9'
    wait_for has_printed '^ended 6 finished'
}

# A one-shot leads to a loop, which a restart must bring back.
check_music() {
    order 'emitter 6 fire song' 'set 6 param/rpm 3000' 'set 6 param/road mud'
    wait_until '/emitter/song-*/param/rpm' 3000
    order 'glide 6 param/rpm 4000 0.05' 'send 6 next verse beat' 'send 6 queue chorus'
    wait_for has_printed '^marker 6 all in$'
    expect_equal 'the markers' "$(grep -m 2 '^marker' "$scratch/client.log" | xargs)" \
        'marker 6 sung marker 6 all in'
    check_song

    earfieldctl send /emitter/stranger/spawn verse
    wait_for has_printed '^reply /event/marker stranger'
    order 'set 6 param/rmp 1' 'move 6 0 1 0'
    wait_for has_printed '^error /emitter/song-.*/param/rmp .*did you mean "rpm"'
    wait_until '/emitter/song-*/position' '0 1 0'
    # A lap is time enough for the client to have asked what is playing.
    wait_for has_markers 3
}

check_song() {
    wait_until '/emitter/song-*/sound' chorus
    wait_until '/emitter/song-*/param/rpm' 4000
    wait_until '/emitter/song-*/param/road' 1
}

has_markers() {
    (($(grep -c '^marker' "$scratch/client.log") >= $1))
}

check_faults_stay_apart() {
    order 'move 1 3 0 0' 'emitter 7 humm' 'move 7 1 1 1' 'send 0 /play tik'
    wait_for has_printed '^ended 7 failed'
    wait_for has_printed '^error /emitter/humm-.*/spawn .*did you mean "hum"'
    wait_for has_printed '^error /play .*did you mean "tick"'
    wait_until '/emitter/torch-*/position' '3 0 0'

    # These share a bundle with the move, which is sent only this once.
    order 'set 2 gian 1' 'move 1 2 0 0' 'set 0 /emitter/nobody/position 1 2 3' 'move 7 2 2 2'
    wait_until '/emitter/torch-*/position' '2 0 0'
    wait_for has_printed '^error /emitter/a___b__c-.*/gian .*did you mean "gain"'
    wait_for has_printed '^error /emitter/nobody/position unknown emitter'
    order 'set 2 gian 2' 'move 1 9 0 0'
    wait_until '/emitter/torch-*/position' '9 0 0'
}

# The loops come back as they last were, even one with a refused key. The one-shots do not.
check_restart() {
    order 'crowd 300' 'emitter 8 fire late'
    wait_until /status/emitters 306
    order 'set 8 loop 1'
    wait_until '/emitter/late-*/loop' 1
    sync_client
    stop_daemon
    order 'set 1 gain 2' 'ambience 9 hum meanwhile' 'set 9 group apart'
    run_daemon
    wait_for has_printed '^ended 5 lost'
    wait_until /status/emitters 306
    check_scene
    check_song
    wait_for is_crowd_in_line
    wait_until '/emitter/torch-*/level' 0.25
    wait_until '/emitter/late-*/loop' 1
    wait_until '/ambience/meanwhile-*/level' 1
    expect_equal 'the count of ends' "$(grep -c '^ended' "$scratch/client.log")" 4
}

# Each of them has a whole number of its own for X.
is_crowd_in_line() {
    earfieldctl get '/emitter/hum-*/position' |
        awk '$2 ~ /^[0-9]+$/ && $3 == 0 && !seen[$2]++ { count++ } END { exit count != 300 }'
}

check_quitting() {
    order quit
    wait "$client_pid" || fail "the driver exited with status $?"
    client_pid=
    ! has_printed 'ERROR\|WARNING' || fail 'the engine complained'
    wait_until /status/emitters 0
}

check_lease() {
    order 'emitter 1 hum stall' 'set 1 loop 1' 'set 1 tags lights' 'ambience 2 hum' 'crowd 20'
    wait_until /status/emitters 22
    sync_client
    kill -STOP "$client_pid"
    wait_until /status/emitters 0
    kill -CONT "$client_pid"
    wait_until /status/emitters 22
    end_client
}

# run_scenario CLIENT. A long lease shows that quitting, and not the lease, stops the sounds.
run_scenario() {
    start_driver "$1" 100
    check_spawning
    check_only_changes_go
    check_glide
    check_late_line
    check_music
    check_faults_stay_apart
    check_restart
    check_quitting
    start_driver "$1" 1
    check_lease
    earfieldctl send /server/reset
}

# check_example SOUND COMMAND...: it plays that sound somewhere.
check_example() {
    local sound=$1
    shift
    earfieldctl send /server/reset
    start_client "$@"
    wait_for plays_at "$sound" '[^ ]+ [^ ]+ [^ ]+'
    end_client
}
