"""What the server says, and what follows from it."""

from .channel import Values
from .player import Player
from .scope import State
from .session import HEARTBEAT_SECONDS, Session


def _take_boot_id(session: Session, boot_id: Values) -> None:
    # A server that answers the first heartbeat has missed nothing.
    is_new = boot_id != session.boot_id and session.beats > 1
    has_lapsed = session.silence > session.lease - HEARTBEAT_SECONDS
    session.boot_id, session.heard_at = boot_id, session.now
    if is_new:
        for entry in session.root.kept.values():
            session.root.enqueue(entry)
    if is_new or has_lapsed:
        for player in list(session.players.values()):
            player.revive()


def _take_end(player: Player | None, reason: str) -> None:
    if player and reason == "expired":
        player.revive()
    elif player and reason == "finished" and player.may_move_on:
        player.doubt_end()
    elif player:
        player.finish(reason)


def _split(session: Session, address: str) -> tuple[Player | None, str]:
    parts = address.split("/", 3)
    player = session.players.get(parts[2]) if len(parts) == 4 else None
    return player, parts[3] if player else address


def _take_error(session: Session, address: str, text: str) -> None:
    player, key = _split(session, address)
    if session.name in address and text.startswith(('unknown emitter "', 'unknown ambience "')):
        session.has_lost_bundle = True
        if player:
            player.revive()
        return
    entry = (player or session.root).kept.get(key)
    if entry and not entry.is_suspect:
        entry.is_suspect = session.has_lost_bundle = True
    session.on_error(address, text)
    if player and player.state is State.SENT and key in ("spawn", player.probe):
        player.finish("failed")


def take_reply(session: Session, address: str, values: Values) -> None:
    player, key = _split(session, address)
    match address, values:
        case "/error", (str(refused), str(text)):
            _take_error(session, refused, text)
        case "/event/ended", (str(name), str(reason)):
            _take_end(session.players.get(name), reason)
        case "/event/marker", (str(name), str(marker)) if name in session.players:
            session.on_marker(session.players[name], marker)
        case "/status/boot_id", _:
            _take_boot_id(session, values)
        case _ if player and player.may_move_on and key == "sound":
            player.spawn.values = values
        case _ if player and player.doubts and key == "state":
            player.take_state(values)
        case _ if player and key == player.probe:
            player.repeats = player.is_ambience or values != (0,)
            if player.state is State.SENT:
                player.set_state(State.LIVE)
        case _:
            session.on_reply(address, values)
