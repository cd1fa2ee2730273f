{
  "patcher": {
    "fileversion": 1,
    "appversion": {"major": 8, "minor": 0, "revision": 0},
    "rect": [100, 100, 680, 480],
    "boxes": [
      {"box": {"id": "obj-1", "maxclass": "comment", "numinlets": 1, "numoutlets": 0, "text": "earfield.emitter ADDRESS SOUND is one sound with a place. 1 or a bang starts it, 0 stops it, and a list moves it. A word is any key of an emitter. The right inlet takes the keys that it starts with.", "linecount": 3, "patching_rect": [20, 15, 560, 50]}},
      {"box": {"id": "obj-2", "maxclass": "toggle", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "patching_rect": [20, 110, 50, 22]}},
      {"box": {"id": "obj-3", "maxclass": "flonum", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "patching_rect": [120, 110, 50, 22]}},
      {"box": {"id": "obj-4", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "$1 0 -2", "patching_rect": [120, 140, 61, 22]}},
      {"box": {"id": "obj-5", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "db -12 2", "patching_rect": [220, 140, 68, 22]}},
      {"box": {"id": "obj-6", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "lowpass 400 1", "patching_rect": [240, 170, 103, 22]}},
      {"box": {"id": "obj-7", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "loadmess loop 1", "patching_rect": [400, 170, 117, 22]}},
      {"box": {"id": "obj-8", "maxclass": "newobj", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "earfield.emitter /emitter/campfire fire", "patching_rect": [20, 240, 285, 22]}},
      {"box": {"id": "obj-9", "maxclass": "newobj", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "text": "earfield 127.0.0.1 7733 7734", "patching_rect": [20, 290, 208, 22]}}
    ],
    "lines": [
      {"patchline": {"source": ["obj-2", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-3", 0], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-4", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-5", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-6", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-7", 0], "destination": ["obj-8", 1]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-9", 0]}}
    ]
  }
}
