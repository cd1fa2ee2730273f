{
  "patcher": {
    "fileversion": 1,
    "appversion": {"major": 8, "minor": 0, "revision": 0},
    "rect": [100, 100, 680, 480],
    "boxes": [
      {"box": {"id": "obj-1", "maxclass": "inlet", "numinlets": 0, "numoutlets": 1, "outlettype": [""], "comment": "Any message, as /address values", "patching_rect": [20, 20, 30, 30]}},
      {"box": {"id": "obj-2", "maxclass": "newobj", "numinlets": 1, "numoutlets": 0, "text": "udpsend #1 #2", "patching_rect": [20, 200, 103, 22]}},
      {"box": {"id": "obj-3", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "loadbang", "patching_rect": [160, 20, 68, 22]}},
      {"box": {"id": "obj-4", "maxclass": "newobj", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "metro 1000", "patching_rect": [160, 60, 82, 22]}},
      {"box": {"id": "obj-5", "maxclass": "newobj", "numinlets": 2, "numoutlets": 1, "outlettype": [""], "text": "int #3", "patching_rect": [160, 100, 54, 22]}},
      {"box": {"id": "obj-6", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "prepend /server/reply_port", "patching_rect": [160, 140, 194, 22]}},
      {"box": {"id": "obj-7", "maxclass": "newobj", "numinlets": 1, "numoutlets": 1, "outlettype": [""], "text": "udpreceive #3", "patching_rect": [400, 20, 103, 22]}},
      {"box": {"id": "obj-8", "maxclass": "newobj", "numinlets": 2, "numoutlets": 2, "outlettype": ["", ""], "text": "route /error", "patching_rect": [400, 60, 96, 22]}},
      {"box": {"id": "obj-9", "maxclass": "newobj", "numinlets": 1, "numoutlets": 0, "text": "print earfield", "patching_rect": [520, 140, 110, 22]}},
      {"box": {"id": "obj-10", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "comment": "Replies", "patching_rect": [400, 200, 30, 30]}},
      {"box": {"id": "obj-11", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "comment": "Refusals, as address and text", "patching_rect": [460, 200, 30, 30]}},
      {"box": {"id": "obj-12", "maxclass": "comment", "numinlets": 1, "numoutlets": 0, "text": "udpsend cannot receive, so the server is told where to reply. It is told every second, in case it has restarted.", "linecount": 3, "patching_rect": [20, 260, 560, 50]}}
    ],
    "lines": [
      {"patchline": {"source": ["obj-1", 0], "destination": ["obj-2", 0]}},
      {"patchline": {"source": ["obj-3", 0], "destination": ["obj-4", 0]}},
      {"patchline": {"source": ["obj-4", 0], "destination": ["obj-5", 0]}},
      {"patchline": {"source": ["obj-5", 0], "destination": ["obj-6", 0]}},
      {"patchline": {"source": ["obj-6", 0], "destination": ["obj-2", 0]}},
      {"patchline": {"source": ["obj-7", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-8", 1], "destination": ["obj-10", 0]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-11", 0]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-9", 0]}}
    ]
  }
}
