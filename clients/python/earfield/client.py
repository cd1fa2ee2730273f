"""The calls that a program makes."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable

from . import replies, sending
from .channel import Channel, Value, Values
from .player import Player
from .scope import Scope, State
from .session import HEARTBEAT_SECONDS, Session

POLL_SECONDS = 0.005


class Refused(Exception):
    """The server has refused a query."""


def _log_error(address: str, text: str) -> None:
    logging.getLogger("earfield").warning("%s: %s", address, text)


class Client(Scope):
    """Say how things are as often as you like, and call update once a frame, or wait in place of
    time.sleep. They send what has changed, and everything again if the server has restarted.

    The client's sounds stop after `lease` seconds without either. The server need not be running
    yet. A client belongs to one thread at a time.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 7733,
        *,
        lease: float = 5,
        on_error: Callable[[str, str], None] = _log_error,
        on_ended: Callable[[Player, str], None] = lambda player, reason: None,
        on_reply: Callable[[str, Values], None] = lambda address, values: None,
        on_marker: Callable[[Player, str], None] = lambda player, name: None,
    ) -> None:
        super().__init__("", {}, State.LIVE)
        self._session = Session(
            Channel(host, port), self, max(lease, 1), on_error, on_ended, on_reply, on_marker
        )

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_connected(self) -> bool:
        return self._session.boot_id is not None and self._session.silence < self._session.lease

    def emitter(self, sound: str, label: str = "", **properties: Value | Values) -> Player:
        """Starts a sound at the next update. `label` begins the name that the server shows."""
        return self._start("emitter", sound, label, properties)

    def ambience(self, sound: str, label: str = "", **properties: Value | Values) -> Player:
        """As emitter, for an ambience."""
        return self._start("ambience", sound, label, properties)

    def update(self) -> None:
        """Takes replies and sends changes, without waiting."""
        self._exchange()

    def wait(self, seconds: float) -> None:
        """Keeps updating for this long."""
        deadline = time.monotonic() + seconds
        self.update()
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, POLL_SECONDS))
            self.update()

    def get(self, address: str, timeout: float = 2) -> Values:
        """Asks for one property, and waits for it. Raises Refused or TimeoutError."""
        deadline = time.monotonic() + timeout
        self.update()
        self.send(address)
        while time.monotonic() < deadline:
            for heard, values in self._exchange():
                if heard.lower() == address.lower():
                    return values
                if heard == "/error" and values[:1] == (address,):
                    raise Refused(values[-1])
            time.sleep(POLL_SECONDS)
        raise TimeoutError(f"earfield did not answer {address}")

    def close(self) -> None:
        """Sends what is waiting, and stops the client's emitters and ambiences."""
        if self.state is State.ENDED:
            return
        for player in list(self._session.players.values()):
            player.set_state(State.ENDED)
        sending.send_queue(self._session)
        sending.send_farewell(self._session)
        self._session.channel.close()
        self.state = State.ENDED

    def _start(
        self, kind: str, sound: str, label: str, properties: dict[str, Value | Values]
    ) -> Player:
        player = Player(self._session, kind, sound, label or sound)
        for key, value in properties.items():
            player.set(key, *(value if isinstance(value, tuple) else (value,)))
        return player

    def _exchange(self) -> list[tuple[str, Values]]:
        session = self._session
        session.now = time.monotonic()
        heard = list(session.channel.receive())
        for address, values in heard:
            replies.take_reply(session, address, values)
        if session.has_lost_bundle:
            session.has_lost_bundle = False
            sending.requeue_recent(session)
        if session.now - session.beat_at >= HEARTBEAT_SECONDS:
            sending.send_heartbeat(session)
            sending.ask_after_sounds(session)
            sending.retry_spawns(session)
        sending.send_queue(session)
        return heard
