"""The properties under one prefix: an emitter's, an ambience's, or with "" the whole server's."""

from __future__ import annotations

import enum
import math
from dataclasses import dataclass

from .channel import Value, Values


class State(enum.Enum):
    WAITING = enum.auto()
    SENT = enum.auto()
    LIVE = enum.auto()
    ENDED = enum.auto()


@dataclass(eq=False, slots=True)
class Entry:
    """A message that waits, or a property that is kept so that it can be sent again."""

    scope: Scope
    address: str
    values: Values = ()
    is_kept: bool = True
    is_suspect: bool = False  # it has been refused, so it no longer shares a bundle
    seconds: float = 0  # of a glide that has yet to be sent
    before_glide: Values = ()
    bundled_at: float = -math.inf


# A set that keeps the order of the changes.
Queue = dict[Entry, None]


class Scope:
    def __init__(self, prefix: str, queue: Queue, state: State) -> None:
        self.prefix = prefix
        self.queue = queue
        self.state = state
        self.kept: dict[str, Entry] = {}

    def send(self, key: str, *values: Value) -> None:
        """Sends any message, once."""
        self.enqueue(Entry(self, self.prefix + key, values, is_kept=False))

    def set(self, key: str, *values: Value) -> None:
        """Keeps a property, which is sent if it has changed, and again after a restart."""
        self._keep(key, values, 0)

    def glide(self, key: str, value: float, seconds: float) -> None:
        """As set, but it takes this long to get there."""
        self._keep(key, (value,), seconds)

    def enqueue(self, entry: Entry) -> None:
        if self.state is not State.ENDED:
            self.queue[entry] = None

    def _keep(self, key: str, values: Values, seconds: float) -> None:
        entry = self.kept.get(key)
        if entry is None:
            entry = self.kept[key] = Entry(self, self.prefix + key)
        elif entry.values == values:
            return
        if seconds and not entry.seconds:
            entry.before_glide = entry.values
        entry.values, entry.seconds = values, seconds
        self.enqueue(entry)
