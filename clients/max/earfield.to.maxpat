{
  "patcher": {
    "fileversion": 1,
    "appversion": {"major": 8, "minor": 0, "revision": 0},
    "rect": [100, 100, 680, 480],
    "boxes": [
      {"box": {"id": "obj-1", "maxclass": "inlet", "numinlets": 0, "numoutlets": 1, "outlettype": [""], "comment": "A key and its values; or numbers, or a bang, for the address itself", "patching_rect": [20, 20, 30, 30]}},
      {"box": {"id": "obj-2", "maxclass": "newobj", "numinlets": 5, "numoutlets": 5, "outlettype": ["", "", "", "", ""], "text": "route bang int float list", "patching_rect": [20, 70, 187, 22]}},
      {"box": {"id": "obj-3", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "zl.reg #1", "patching_rect": [20, 150, 75, 22]}},
      {"box": {"id": "obj-4", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "prepend #1", "patching_rect": [110, 190, 82, 22]}},
      {"box": {"id": "obj-5", "maxclass": "newobj", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "text": "t l b", "patching_rect": [260, 110, 47, 22]}},
      {"box": {"id": "obj-6", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "zlclear", "patching_rect": [400, 145, 61, 22]}},
      {"box": {"id": "obj-7", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "zl.slice 1", "patching_rect": [260, 145, 82, 22]}},
      {"box": {"id": "obj-8", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "prepend #1", "patching_rect": [260, 180, 82, 22]}},
      {"box": {"id": "obj-9", "maxclass": "newobj", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "sprintf symout %s/%s", "patching_rect": [260, 215, 152, 22]}},
      {"box": {"id": "obj-10", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "zl.join", "patching_rect": [260, 250, 61, 22]}},
      {"box": {"id": "obj-11", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "comment": "For earfield", "patching_rect": [20, 300, 30, 30]}}
    ],
    "lines": [
      {"patchline": {"source": ["obj-1", 0], "destination": ["obj-2", 0]}},
      {"patchline": {"source": ["obj-2", 0], "destination": ["obj-3", 0]}},
      {"patchline": {"source": ["obj-2", 1], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-2", 2], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-2", 3], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-2", 4], "destination": ["obj-5", 0]}},
      {"patchline": {"source": ["obj-5", 1], "destination": ["obj-6", 0]}},
      {"patchline": {"source": ["obj-6", 0], "destination": ["obj-10", 0]}},
      {"patchline": {"source": ["obj-5", 0], "destination": ["obj-7", 0]}},
      {"patchline": {"source": ["obj-7", 1], "destination": ["obj-10", 1]}},
      {"patchline": {"source": ["obj-7", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-9", 0]}},
      {"patchline": {"source": ["obj-9", 0], "destination": ["obj-10", 0]}},
      {"patchline": {"source": ["obj-10", 0], "destination": ["obj-11", 0]}},
      {"patchline": {"source": ["obj-3", 0], "destination": ["obj-11", 0]}},
      {"patchline": {"source": ["obj-4", 0], "destination": ["obj-11", 0]}}
    ]
  }
}
