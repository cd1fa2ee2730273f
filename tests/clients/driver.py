"""A game loop round the Python client. lib.sh describes its orders."""

import itertools
import sys
import time
from pathlib import Path

import earfield


def parse(word: str) -> earfield.Value:
    try:
        return float(word)
    except ValueError:
        return word


class Game:
    def __init__(self, port: int, lease: float) -> None:
        self.client = earfield.Client(
            port=port,
            lease=lease,
            on_error=lambda address, text: print("error", address, text, flush=True),
            on_ended=lambda player, reason: self.tell("ended", player, reason),
            on_marker=lambda player, name: self.tell("marker", player, name),
            on_reply=lambda address, values: print("reply", address, *values, flush=True),
        )
        self.named: dict[str, object] = {"0": self.client}
        self.crowd: list[earfield.Player] = []
        self.frames_to_time = 0
        self.has_quit = False

    def tell(self, event: str, player: earfield.Player, detail: str) -> None:
        name = next((name for name, each in self.named.items() if each is player), "0")
        print(event, name, detail, flush=True)

    def obey(self, verb: str, name: str = "", *words: str) -> None:
        if verb in ("emitter", "ambience"):
            self.named[name] = getattr(self.client, verb)(*words)
        elif verb == "crowd":
            self.crowd = [self.client.emitter("hum", loop=True) for _ in range(int(name))]
        elif verb == "time":
            self.frames_to_time = int(name)
        elif verb == "quit":
            self.has_quit = True
        else:
            getattr(self.named[name], verb)(*map(parse, words))

    def take_orders(self, path: Path) -> None:
        if path.exists():
            for line in path.read_text("utf-8").splitlines():
                self.obey(*line.split("\t"))
            path.unlink()

    def play_frame(self, frame: int) -> None:
        began = time.perf_counter()
        for i, emitter in enumerate(self.crowd):
            emitter.move(i, 0, frame / 100)
        self.client.update()
        if self.frames_to_time > 0:
            self.frames_to_time -= 1
            print("cost", round((time.perf_counter() - began) * 1e6), flush=True)


def main() -> None:
    game = Game(int(sys.argv[1]), float(sys.argv[2]))
    with game.client:
        for frame in itertools.takewhile(lambda _: not game.has_quit, itertools.count()):
            game.take_orders(Path(sys.argv[3]))
            game.play_frame(frame)
            time.sleep(0.016)


main()
