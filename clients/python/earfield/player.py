"""An emitter or an ambience."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from .channel import Value, Values
from .scope import Entry, Scope, State

if TYPE_CHECKING:
    from .session import Session

LABEL_MAX = 32


class Player(Scope):
    def __init__(self, session: Session, kind: str, sound: str, label: str) -> None:
        # No ID is used twice, so that news of an old sound is never taken for a new one's.
        name = re.sub(r"[^A-Za-z0-9._-]", "_", label[:LABEL_MAX])
        self.id = f"{name}-{session.name}-{next(session.serials)}"
        super().__init__(f"/{kind}/{self.id}/", session.root.queue, State.WAITING)
        self.is_ambience = kind == "ambience"
        self.repeats = False
        self.may_move_on = False
        self.doubts = 0  # how often its state has been asked for, with no answer yet
        # Asked for with a spawn. The answer confirms it, and tells if an emitter loops.
        self.probe = "priority" if self.is_ambience else "loop"
        self.spawn = Entry(self, self.prefix + "spawn", (sound,))
        self.sent_at: float | None = None
        self._session = session
        session.players[self.id] = self
        self.enqueue(self.spawn)

    @property
    def has_ended(self) -> bool:
        return self.state is State.ENDED

    def send(self, key: str, *values: Value) -> None:
        super().send(key, *values)
        if key in ("next", "queue"):
            self.may_move_on = True
            if self.doubts:
                self.doubt_end()

    def set(self, key: str, *values: Value) -> None:
        if key == "tags":  # they replace the ones before, and the lease's must stay among them
            values = (" ".join(map(str, (self._session.tag, *values))),)
        super().set(key, *values)

    def move(self, x: float, y: float, z: float = 0) -> None:
        if math.isfinite(x + y + z):
            self._keep("position", (x, y, z), 0)
        else:
            self._session.on_error(self.prefix + "position", "NaN and infinity are not values")

    def stop(self, seconds: float | None = None) -> None:
        """Stops it over `seconds`, or through its release curves."""
        if self.sent_at is not None and not self.has_ended:
            self._session.root.send(self.prefix + "stop", *(() if seconds is None else (seconds,)))
        self.set_state(State.ENDED)

    def set_state(self, state: State) -> None:
        self._session.unconfirmed += (state is State.SENT) - (self.state is State.SENT)
        self.state = state
        if self.has_ended:
            self._session.players.pop(self.id, None)

    def respawn(self) -> None:
        self.doubts = 0
        self.set_state(State.WAITING)
        self.enqueue(self.spawn)

    def doubt_end(self) -> None:
        """News of its end may have crossed a `next` or a `queue`, which starts it again."""
        self.doubts += 1
        self.send("state")

    def take_state(self, answer: Values) -> None:
        self.doubts -= 1
        if not self.doubts and answer == ("stopped",):
            self.finish("finished")

    def finish(self, reason: str) -> None:
        self.set_state(State.ENDED)
        self._session.on_ended(self, reason)

    def revive(self) -> None:
        """A loop comes back. A one-shot's moment has passed."""
        if self.state is State.LIVE and self.repeats:
            self.respawn()
        elif self.state is State.LIVE:
            self.finish("lost")

    def take_spawn_values(self) -> Values:
        """A suspect property follows the spawn, and so does a glide, from the value before it."""
        values = (*self.spawn.values, "tags", self._session.tag)
        for key, entry in self.kept.items():
            start = entry.before_glide if entry.seconds else entry.values
            if entry.is_suspect or entry.seconds:
                self.enqueue(entry)
            else:
                self.queue.pop(entry, None)
            if start and not entry.is_suspect:
                values += (key, *start)
        return values
