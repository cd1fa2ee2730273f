class_name EarfieldReplies
extends RefCounted
## What the server says, and what follows from it.

# So that a flood cannot hold up the frame.
const REPLIES_PER_UPDATE: int = 1024
const UNKNOWN_PLAYER: Array = ["unknown emitter", "unknown ambience"]


static func take_replies(client: EarfieldClient) -> void:
	for _i: int in range(REPLIES_PER_UPDATE):
		var values: Array = client.channel.receive()
		if values.size() == 0:
			return
		var address: String = values.pop_front()
		_take_reply(client, address, values)


static func _player_in(client: EarfieldClient, address: String) -> EarfieldPlayer:
	return client.players.get(address.get_slice("/", 2))


static func _take_reply(client: EarfieldClient, address: String, values: Array) -> void:
	var player: EarfieldPlayer = _player_in(client, address)
	if address == "/error" and values.size() == 2:
		_take_error(client, str(values[0]), str(values[1]))
	elif address == "/event/ended" and values.size() == 2:
		_take_end(client.players.get(values[0]), str(values[1]))
	elif address == "/event/marker" and values.size() == 2 and values[0] in client.players:
		client.players[values[0]].pass_marker(str(values[1]))
	elif address == "/status/boot_id" and values.size() == 1:
		_take_boot_id(client, int(values[0]))
	elif player != null and player.may_move_on and address == player.prefix + "sound":
		player.spawn.values = values
	elif player != null and player.doubts > 0 and address == player.prefix + "state":
		player.take_state(str(values.front()))
	elif player != null and address == player.prefix + player.probe and values.size() == 1:
		player.repeats = player.is_ambience or int(values[0]) != 0
		if player.state == EarfieldScope.State.SENT:
			player.change_state(EarfieldScope.State.LIVE)
	else:
		client.replied.emit(address, values)


static func _take_boot_id(client: EarfieldClient, boot_id: int) -> void:
	# A server that answers the first heartbeat has missed nothing.
	var is_new: bool = boot_id != client.boot_id and client.beats > 1
	var has_lapsed: bool = client.now - client.heard_at > client.lease - client.HEARTBEAT_SECONDS
	client.boot_id = boot_id
	client.heard_at = client.now
	if is_new:
		for entry: EarfieldEntry in client.kept.values():
			client.enqueue(entry)
	if is_new or has_lapsed:
		for player: EarfieldPlayer in client.players.values():
			player.revive()


static func _take_end(player: EarfieldPlayer, reason: String) -> void:
	if player != null and reason == "expired":
		player.revive()
	elif player != null and reason == "finished" and player.may_move_on:
		player.doubt_end()
	elif player != null:
		player.finish(reason)


static func _take_error(client: EarfieldClient, address: String, text: String) -> void:
	var player: EarfieldPlayer = _player_in(client, address)
	if client.session in address and text.split(' "')[0] in UNKNOWN_PLAYER:
		client.has_lost_bundle = true
		if player != null:
			player.revive()
		return
	var scope: EarfieldScope = player
	if player == null:
		scope = client
	var key: String = address.trim_prefix(scope.prefix)
	var entry: EarfieldEntry = scope.kept.get(key)
	if entry != null and not entry.is_suspect:
		entry.is_suspect = true
		client.has_lost_bundle = true
	client.refused.emit(address, text)
	if scope.state == EarfieldScope.State.SENT and key in ["spawn", player.probe]:
		player.finish("failed")
