"""What sending and receiving both know."""

import itertools
import math
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from .channel import Channel, Values
from .player import Player
from .scope import Scope

HEARTBEAT_SECONDS = 0.25


@dataclass
class Session:
    channel: Channel
    root: Scope
    lease: float
    on_error: Callable[[str, str], None]
    on_ended: Callable[[Player, str], None]
    on_reply: Callable[[str, Values], None]
    on_marker: Callable[[Player, str], None]

    def __post_init__(self) -> None:
        self.name = secrets.token_hex(4)
        self.tag = f"client-{self.name}"
        self.serials = itertools.count(1)
        self.players: dict[str, Player] = {}
        self.unconfirmed = self.beats = 0
        self.boot_id: Values | None = None
        self.now = self.heard_at = time.monotonic()
        self.beat_at = -math.inf
        self.has_lost_bundle = False

    @property
    def silence(self) -> float:
        return self.now - self.heard_at
