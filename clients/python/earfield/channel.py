"""A UDP socket that gathers messages into bundles that fit a datagram."""

import contextlib
import importlib
import importlib.util
import socket
from collections.abc import Iterator, Sequence

# The same binding has two names, and no type annotations under either.
liblo = importlib.import_module("pyliblo3" if importlib.util.find_spec("pyliblo3") else "liblo")

Value = float | str
Values = tuple[Value, ...]

# A network's datagram stays within one Ethernet frame. Loopback takes more, in fewer calls.
NETWORK_LIMIT, LOOPBACK_LIMIT = 1400, 8192
BUNDLE_HEADER = 16
# So that a flood cannot hold up the frame.
REPLIES_PER_UPDATE = 1024


def _text_size(text: str) -> int:
    return (len(text.encode()) + 4) & ~3


def _element_size(address: str, values: Values) -> int:
    size = 4 + _text_size(address) + ((len(values) + 5) & ~3)
    for value in values:
        size += _text_size(value) if isinstance(value, str) else 4
    return size


class Channel:
    def __init__(self, host: str, port: int) -> None:
        number = socket.gethostbyname(host)
        self._limit = LOOPBACK_LIMIT if number.startswith("127.") else NETWORK_LIMIT
        self._target = liblo.Address(number, port)
        self._server = liblo.Server()
        self._server.add_method(None, None, self._take)
        self._received: list[tuple[str, Values]] = []
        self._messages: list[object] = []
        self._size = BUNDLE_HEADER
        self._unreached: tuple[str, int] | None = (number, port)
        self._connect()

    def _connect(self) -> bool:
        """liblo listens on every interface. Once connected, its socket hears the server alone."""
        if self._unreached:
            shared = socket.fromfd(self._server.fileno(), socket.AF_INET, socket.SOCK_DGRAM)
            with shared, contextlib.suppress(OSError):  # there may be no route yet
                shared.connect(self._unreached)
                self._unreached = None
        return not self._unreached

    def _take(self, address: str, values: Sequence[Value]) -> None:
        if not self._unreached:
            self._received.append((address, tuple(values)))

    def add(self, address: str, values: Values) -> None:
        size = _element_size(address, values)
        if self._size + size > self._limit:
            self.flush()
        # float() takes NumPy's numbers too, which liblo does not.
        typed = [("s", each) if isinstance(each, str) else ("f", float(each)) for each in values]
        self._messages.append(liblo.Message(address, *typed))
        self._size += size

    def flush(self) -> None:
        if self._messages and self._connect():
            # A network that is down is like a server that is: the heartbeat notices.
            with contextlib.suppress(OSError):
                self._server.send(self._target, liblo.Bundle(*self._messages))
        self._messages, self._size = [], BUNDLE_HEADER

    def receive(self) -> Iterator[tuple[str, Values]]:
        for _ in range(REPLIES_PER_UPDATE):
            if not self._received and not self._server.recv(0):
                return
            while self._received:
                yield self._received.pop(0)

    def close(self) -> None:
        self._server.free()
