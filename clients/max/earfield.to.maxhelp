{
  "patcher": {
    "fileversion": 1,
    "appversion": {"major": 8, "minor": 0, "revision": 0},
    "rect": [100, 100, 680, 480],
    "boxes": [
      {"box": {"id": "obj-1", "maxclass": "comment", "numinlets": 1, "numoutlets": 0, "text": "earfield.to ADDRESS makes messages for one thing. A word goes on the end of the address. Numbers, or a bang, go to the address itself.", "linecount": 3, "patching_rect": [20, 15, 560, 50]}},
      {"box": {"id": "obj-2", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "position 2 0 0", "patching_rect": [20, 90, 110, 22]}},
      {"box": {"id": "obj-3", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "forward 1 0 0", "patching_rect": [40, 120, 103, 22]}},
      {"box": {"id": "obj-4", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "earfield.to /listener", "patching_rect": [20, 170, 159, 22]}},
      {"box": {"id": "obj-5", "maxclass": "flonum", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "patching_rect": [260, 90, 50, 22]}},
      {"box": {"id": "obj-6", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "1 5", "patching_rect": [280, 120, 36, 22]}},
      {"box": {"id": "obj-7", "maxclass": "message", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "bang", "patching_rect": [330, 120, 40, 22]}},
      {"box": {"id": "obj-8", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "earfield.to /param/rain", "patching_rect": [260, 170, 173, 22]}},
      {"box": {"id": "obj-9", "maxclass": "newobj", "numinlets": 1, "numoutlets": 2, "outlettype": ["", ""], "text": "earfield 127.0.0.1 7733 7734", "patching_rect": [20, 240, 208, 22]}},
      {"box": {"id": "obj-10", "maxclass": "newobj", "numinlets": 1, "numoutlets": 0, "text": "print reply", "patching_rect": [20, 280, 89, 22]}}
    ],
    "lines": [
      {"patchline": {"source": ["obj-2", 0], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-3", 0], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-5", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-6", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-7", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-4", 0], "destination": ["obj-9", 0]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-9", 0]}},
      {"patchline": {"source": ["obj-9", 0], "destination": ["obj-10", 0]}}
    ]
  }
}
