"""What goes out, and in whose company. A bundle applies whole or not at all, so only changes to
properties that have never been refused share one."""

import math

from .player import Player
from .scope import Entry, State
from .session import Session

# More spawns than this at once, or their answers, could overflow a socket's buffer.
UNCONFIRMED_MAX = 128
# How long after a bundle its refusal may still come.
REFUSAL_SECONDS = 2
# A spawn is sent again if the server has answered a heartbeat this much later, and not it.
RETRY_SECONDS = 1
EVENTS = "/event/{ended,marker}"


def send_heartbeat(session: Session) -> None:
    channel = session.channel
    channel.add(f"/tag/{session.tag}/lease", (session.lease,))
    channel.add("/status/boot_id", ())
    channel.flush()
    # Apart, since a server with too many subscribers refuses it.
    channel.add("/server/subscribe", (EVENTS, 2 * session.lease))
    channel.flush()
    session.beat_at = session.now
    session.beats += 1


def ask_after_sounds(session: Session) -> None:
    """So that a restart brings back the sound that `next` or `queue` has led to."""
    for player in session.players.values():
        if player.may_move_on and player.state is State.LIVE:
            session.channel.add(player.prefix + "sound", ())
            session.channel.add(player.prefix + player.probe, ())
    session.channel.flush()


def send_farewell(session: Session) -> None:
    session.channel.add(f"/tag/{session.tag}/stop", ())
    session.channel.add(f"/tag/{session.tag}/lease", (0,))
    session.channel.add("/server/subscribe", (EVENTS, 0))
    session.channel.flush()


def _send_spawn(session: Session, player: Player) -> None:
    session.channel.flush()
    session.channel.add(player.spawn.address, player.take_spawn_values())
    session.channel.add(player.prefix + player.probe, ())
    session.channel.flush()
    player.set_state(State.SENT)
    player.sent_at = session.now


def _send_entry(session: Session, entry: Entry) -> None:
    channel, scope = session.channel, entry.scope
    if entry.is_kept and not entry.is_suspect and not entry.seconds:
        channel.add(entry.address, entry.values)
        entry.bundled_at = session.now
    else:
        channel.flush()
        channel.add(entry.address, entry.values + ((entry.seconds,) if entry.seconds else ()))
        channel.flush()
        entry.seconds, entry.bundled_at = 0, -math.inf
    if isinstance(scope, Player) and entry is scope.kept.get(scope.probe):
        channel.add(entry.address, ())


def _try_to_send(session: Session, entry: Entry) -> bool:
    """False if it should go on waiting."""
    scope = entry.scope
    if scope.state is State.ENDED:
        return True
    if isinstance(scope, Player) and entry is scope.spawn:
        if session.unconfirmed >= UNCONFIRMED_MAX:
            return False
        _send_spawn(session, scope)
    elif scope.state is State.LIVE:
        _send_entry(session, entry)
    else:
        return not entry.is_kept and session.silence > session.lease
    return True


def send_queue(session: Session) -> None:
    queue = session.root.queue
    for entry in list(queue):
        if entry in queue:
            del queue[entry]
            if not _try_to_send(session, entry):
                queue[entry] = None
    session.channel.flush()


def requeue_recent(session: Session) -> None:
    for scope in (session.root, *session.players.values()):
        for entry in scope.kept.values():
            if not entry.is_suspect and session.now - entry.bundled_at < REFUSAL_SECONDS:
                scope.enqueue(entry)


def retry_spawns(session: Session) -> None:
    for player in session.players.values():
        if player.state is State.SENT and session.heard_at - (player.sent_at or 0) > RETRY_SECONDS:
            player.respawn()
