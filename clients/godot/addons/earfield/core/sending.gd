class_name EarfieldSending
extends RefCounted
## What goes out, and in whose company. A bundle applies whole or not at all, so only changes to
## properties that have never been refused share one.

# More spawns than this at once, or their answers, could overflow a socket's buffer.
const UNCONFIRMED_MAX: int = 128
# How long after a bundle its refusal may still come.
const REFUSAL_SECONDS: float = 2.0
# A spawn is sent again if the server has answered a heartbeat this much later, and not it.
const RETRY_SECONDS: float = 1.0
const EVENTS: String = "/event/{ended,marker}"


static func send_heartbeat(client: EarfieldClient) -> void:
	client.channel.add("/tag/%s/lease" % client.tag, [client.lease])
	client.channel.add("/status/boot_id", [])
	client.channel.flush()
	# Apart, since a server with too many subscribers refuses it.
	client.channel.add("/server/subscribe", [EVENTS, 2 * client.lease])
	client.channel.flush()
	client.beat_at = client.now
	client.beats += 1


# So that a restart brings back the sound that `next` or `queue` has led to.
static func ask_after_sounds(client: EarfieldClient) -> void:
	for player: EarfieldPlayer in client.players.values():
		if player.may_move_on and player.state == EarfieldScope.State.LIVE:
			client.channel.add(player.prefix + "sound", [])
			client.channel.add(player.prefix + player.probe, [])
	client.channel.flush()


static func send_farewell(client: EarfieldClient) -> void:
	client.channel.add("/tag/%s/stop" % client.tag, [])
	client.channel.add("/tag/%s/lease" % client.tag, [0])
	client.channel.add("/server/subscribe", [EVENTS, 0])
	client.channel.flush()


static func send_queue(client: EarfieldClient) -> void:
	var held: Array = []
	for entry: EarfieldEntry in client.queue:
		if entry.is_queued and entry.scope.state != EarfieldScope.State.ENDED:
			_send_or_hold(client, entry, held)
	client.channel.flush()
	client.queue.clear()
	for entry: EarfieldEntry in held:
		entry.scope.enqueue(entry)


static func requeue_recent(client: EarfieldClient) -> void:
	for scope: EarfieldScope in [client] + client.players.values():
		for entry: EarfieldEntry in scope.kept.values():
			if not entry.is_suspect and client.now - entry.bundled_at < REFUSAL_SECONDS:
				scope.enqueue(entry)


static func retry_spawns(client: EarfieldClient) -> void:
	for player: EarfieldPlayer in client.players.values():
		var is_overdue: bool = client.heard_at - player.sent_at > RETRY_SECONDS
		if player.state == EarfieldScope.State.SENT and is_overdue:
			player.respawn()


static func _send_or_hold(client: EarfieldClient, entry: EarfieldEntry, held: Array) -> void:
	var player: EarfieldPlayer = entry.scope as EarfieldPlayer
	var is_spawn: bool = player != null and entry == player.spawn
	entry.is_queued = false
	if is_spawn and client.unconfirmed < UNCONFIRMED_MAX:
		_send_spawn(client, player)
	elif not is_spawn and entry.scope.state == EarfieldScope.State.LIVE:
		_send_entry(client, entry)
		if player != null and entry == player.kept.get(player.probe):
			client.channel.add(entry.address, [])
	elif entry.is_kept or client.now - client.heard_at <= client.lease:
		held.append(entry)


static func _send_spawn(client: EarfieldClient, player: EarfieldPlayer) -> void:
	client.channel.flush()
	client.channel.add(player.spawn.address, player.take_spawn_values())
	client.channel.add(player.prefix + player.probe, [])
	client.channel.flush()
	player.change_state(EarfieldScope.State.SENT)
	player.sent_at = client.now


static func _send_entry(client: EarfieldClient, entry: EarfieldEntry) -> void:
	if entry.is_kept and not entry.is_suspect and entry.seconds <= 0:
		client.channel.add_entry(entry)
		entry.bundled_at = client.now
	else:
		client.channel.flush()
		client.channel.add(entry.address, entry.values + ([entry.seconds] if entry.seconds > 0 else []))
		client.channel.flush()
		entry.seconds = 0.0
		entry.bundled_at = -INF
