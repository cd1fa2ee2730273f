{
  "patcher": {
    "fileversion": 1,
    "appversion": {"major": 8, "minor": 0, "revision": 0},
    "rect": [100, 100, 680, 480],
    "boxes": [
      {"box": {"id": "obj-1", "maxclass": "comment", "numinlets": 1, "numoutlets": 0, "text": "earfield HOST PORT REPLY_PORT sends any message to an earfield server. Start one with: earfield run config/sounds. The left outlet gives replies. The right one gives refusals, which are printed too.", "linecount": 3, "patching_rect": [20, 15, 560, 50]}},
      {"box": {"id": "obj-2", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "/play bell", "patching_rect": [20, 90, 82, 22]}},
      {"box": {"id": "obj-3", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "/play bell -3 0 0 pitch 7", "patching_rect": [40, 120, 187, 22]}},
      {"box": {"id": "obj-4", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "/bus/master/db -12 2", "patching_rect": [60, 150, 152, 22]}},
      {"box": {"id": "obj-5", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "/status/voices", "patching_rect": [80, 180, 110, 22]}},
      {"box": {"id": "obj-6", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "/play bel", "patching_rect": [100, 210, 75, 22]}},
      {"box": {"id": "obj-7", "maxclass": "newobj", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "text": "earfield 127.0.0.1 7733 7734", "patching_rect": [20, 270, 208, 22]}},
      {"box": {"id": "obj-8", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "route /status/voices", "patching_rect": [20, 310, 152, 22]}},
      {"box": {"id": "obj-9", "maxclass": "number", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "patching_rect": [20, 350, 50, 22]}}
    ],
    "lines": [
      {"patchline": {"source": ["obj-2", 0], "destination": ["obj-7", 0]}},
      {"patchline": {"source": ["obj-3", 0], "destination": ["obj-7", 0]}},
      {"patchline": {"source": ["obj-4", 0], "destination": ["obj-7", 0]}},
      {"patchline": {"source": ["obj-5", 0], "destination": ["obj-7", 0]}},
      {"patchline": {"source": ["obj-6", 0], "destination": ["obj-7", 0]}},
      {"patchline": {"source": ["obj-7", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-9", 0]}}
    ]
  }
}
