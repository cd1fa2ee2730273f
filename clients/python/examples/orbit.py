"""A fire circles the listener for ten seconds:  python3 orbit.py [PORT]"""

import math
import sys

import earfield

with earfield.Client(port=int(sys.argv[1]) if len(sys.argv) > 1 else 7733) as audio:
    fire = audio.emitter("fire", loop=True)
    for frame in range(600):
        fire.move(2 * math.sin(frame / 60), 0, -2 * math.cos(frame / 60))
        audio.wait(1 / 60)
