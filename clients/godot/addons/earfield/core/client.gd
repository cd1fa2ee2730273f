class_name EarfieldClient
extends EarfieldScope
## Say how things are as often as you like, and call [method update] once a frame. It sends what
## has changed, and everything again if the server has restarted.

signal refused(address: String, text: String)
## Answers to queries, and whatever has been subscribed to.
@warning_ignore("unused_signal")
signal replied(address: String, values: Array)

const HEARTBEAT_SECONDS: float = 0.25

var channel: EarfieldChannel = EarfieldChannel.new()
var level: EarfieldLevel = EarfieldLevel.new()
var players: Dictionary = {}
var session: String
var tag: String
var lease: float
var serial: int = 0
var unconfirmed: int = 0
var beats: int = 0
var boot_id: int = 0
var now: float = 0.0
var heard_at: float = 0.0
var beat_at: float = -INF
var has_lost_bundle: bool = false


func _init() -> void:
	level.refused.connect(refused.emit)


## The server need not be running yet. The sounds stop after [param lease_seconds] without an
## update.
func open(host: String = "127.0.0.1", port: int = 7733, lease_seconds: float = 5.0) -> Error:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.randomize()
	session = "%08x" % random.randi()
	tag = "client-" + session
	lease = maxf(lease_seconds, 1.0)
	var error: Error = channel.open(host, port)
	state = State.LIVE if error == OK else State.ENDED
	return error


func is_answered() -> bool:
	return boot_id != 0 and now - heard_at < lease


## It starts at the next update. The label begins its name on the server.
func emitter(sound: String, label: String = "") -> EarfieldPlayer:
	return _start("emitter", sound, label)


func ambience(sound: String, label: String = "") -> EarfieldPlayer:
	return _start("ambience", sound, label)


## Walls, as three corners for each triangle. They are sent over the next updates.
func geometry(triangles: PackedVector3Array, label: String) -> EarfieldGeometry:
	return level.add(triangles, label)


## [param seconds] is a real clock's reading. A frame's delta will not do: it leaves out stalls.
func update(seconds: float) -> void:
	if state == State.ENDED:
		return
	now = seconds
	if beats == 0:
		heard_at = now
	EarfieldReplies.take_replies(self)
	if has_lost_bundle:
		has_lost_bundle = false
		EarfieldSending.requeue_recent(self)
	if now - beat_at >= HEARTBEAT_SECONDS:
		EarfieldSending.send_heartbeat(self)
		EarfieldSending.ask_after_sounds(self)
		EarfieldSending.retry_spawns(self)
	EarfieldSending.send_queue(self)
	level.update(channel, boot_id if is_answered() else 0, now)


## Sends what is waiting, stops the client's emitters and ambiences, and removes its geometry.
func close() -> void:
	for player: EarfieldPlayer in players.values():
		player.change_state(State.ENDED)
	if state != State.ENDED:
		EarfieldSending.send_queue(self)
		EarfieldSending.send_farewell(self)
	level.close()
	channel.close()
	kept.clear()
	queue.clear()
	state = State.ENDED


func _start(kind: String, sound: String, label: String) -> EarfieldPlayer:
	var player: EarfieldPlayer = EarfieldPlayer.new()
	player.begin(self, kind, sound, sound if label == "" else label)
	return player
