"""Checks that Max patchers hang together, and prints the OSC messages in their message boxes."""

import json
import sys
from pathlib import Path
from typing import Any

Box = dict[str, Any]


def read(path: Path) -> tuple[list[Box], list[Box]]:
    patcher = json.loads(path.read_text())["patcher"]
    return (
        [each["box"] for each in patcher["boxes"]],
        [each["patchline"] for each in patcher["lines"]],
    )


def check_cords(boxes: list[Box], cords: list[Box]) -> None:
    by_id = {box["id"]: box for box in boxes}
    assert len(by_id) == len(boxes), "two boxes share an id"
    loose = {box["id"] for box in boxes if box["maxclass"] != "comment"}
    for cord in cords:
        for end, count in (("source", "numoutlets"), ("destination", "numinlets")):
            name, index = cord[end]
            assert 0 <= index < by_id[name][count], f"{name} has no such {end}: {index}"
            loose.discard(name)
    assert not loose, f"nothing is connected to {loose}"


def check_abstraction(box: Box, folder: Path) -> None:
    name, *arguments = box["text"].split()
    inner, _ = read(folder / f"{name}.maxpat")
    classes = [each["maxclass"] for each in inner]
    ends = classes.count("inlet"), classes.count("outlet")
    assert ends == (box["numinlets"], box["numoutlets"]), f"{name} has {ends} inlets and outlets"
    wanted = {word for each in inner for word in each.get("text", "").split() if word[0] == "#"}
    assert len(wanted) == len(arguments), f"{name} takes {len(wanted)} arguments"


def check(path: Path) -> None:
    boxes, cords = read(path)
    check_cords(boxes, cords)
    for box in boxes:
        if box["maxclass"] == "newobj" and box["text"].startswith("earfield"):
            check_abstraction(box, path.parent)
        elif box["maxclass"] == "message" and box["text"].startswith("/"):
            print(box["text"])
    assert path.with_suffix(".maxhelp").exists(), "it has no help patcher"


for argument in sys.argv[1:]:
    print(argument, file=sys.stderr)
    check(Path(argument))
