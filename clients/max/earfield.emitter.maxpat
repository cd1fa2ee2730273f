{
  "patcher": {
    "fileversion": 1,
    "appversion": {"major": 8, "minor": 0, "revision": 0},
    "rect": [100, 100, 680, 480],
    "boxes": [
      {"box": {"id": "obj-1", "maxclass": "inlet", "numinlets": 0, "numoutlets": 1, "outlettype": [""], "comment": "1 or bang starts, 0 stops, a list moves; or a key and its values", "patching_rect": [20, 20, 30, 30]}},
      {"box": {"id": "obj-2", "maxclass": "inlet", "numinlets": 0, "numoutlets": 1, "outlettype": [""], "comment": "The keys that it starts with", "patching_rect": [480, 20, 30, 30]}},
      {"box": {"id": "obj-3", "maxclass": "newobj", "numinlets": 4, "numoutlets": 4, "outlettype": ["", "", "", ""], "text": "route int bang list", "patching_rect": [20, 70, 145, 22]}},
      {"box": {"id": "obj-4", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "select 0", "patching_rect": [20, 110, 68, 22]}},
      {"box": {"id": "obj-5", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "stop", "patching_rect": [20, 150, 40, 22]}},
      {"box": {"id": "obj-6", "maxclass": "newobj", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "text": "t b 1", "patching_rect": [100, 150, 47, 22]}},
      {"box": {"id": "obj-7", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "zl.reg spawn #2", "patching_rect": [100, 190, 117, 22]}},
      {"box": {"id": "obj-8", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "zl.join", "patching_rect": [100, 225, 61, 22]}},
      {"box": {"id": "obj-9", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "zl.join", "patching_rect": [100, 260, 61, 22]}},
      {"box": {"id": "obj-10", "maxclass": "newobj", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "text": "t l l", "patching_rect": [300, 110, 47, 22]}},
      {"box": {"id": "obj-11", "maxclass": "newobj", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "gate", "patching_rect": [300, 190, 40, 22]}},
      {"box": {"id": "obj-12", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "prepend position", "patching_rect": [300, 225, 124, 22]}},
      {"box": {"id": "obj-13", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "earfield.to #1", "patching_rect": [20, 300, 110, 22]}},
      {"box": {"id": "obj-14", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "comment": "For earfield", "patching_rect": [20, 350, 30, 30]}}
    ],
    "lines": [
      {"patchline": {"source": ["obj-1", 0], "destination": ["obj-3", 0]}},
      {"patchline": {"source": ["obj-3", 0], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-4", 0], "destination": ["obj-5", 0]}},
      {"patchline": {"source": ["obj-5", 0], "destination": ["obj-13", 0]}},
      {"patchline": {"source": ["obj-4", 1], "destination": ["obj-6", 0]}},
      {"patchline": {"source": ["obj-3", 1], "destination": ["obj-6", 0]}},
      {"patchline": {"source": ["obj-6", 1], "destination": ["obj-11", 0]}},
      {"patchline": {"source": ["obj-6", 0], "destination": ["obj-7", 0]}},
      {"patchline": {"source": ["obj-7", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-9", 0]}},
      {"patchline": {"source": ["obj-9", 0], "destination": ["obj-13", 0]}},
      {"patchline": {"source": ["obj-3", 2], "destination": ["obj-10", 0]}},
      {"patchline": {"source": ["obj-10", 1], "destination": ["obj-8", 1]}},
      {"patchline": {"source": ["obj-10", 0], "destination": ["obj-11", 1]}},
      {"patchline": {"source": ["obj-11", 0], "destination": ["obj-12", 0]}},
      {"patchline": {"source": ["obj-12", 0], "destination": ["obj-13", 0]}},
      {"patchline": {"source": ["obj-3", 3], "destination": ["obj-13", 0]}},
      {"patchline": {"source": ["obj-2", 0], "destination": ["obj-9", 1]}},
      {"patchline": {"source": ["obj-13", 0], "destination": ["obj-14", 0]}}
    ]
  }
}
