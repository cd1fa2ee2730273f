extends "scope.gd"
# Say how things are as often as you like, and call update once a frame. It sends what has
# changed, and everything again if the server has restarted.

signal refused(address, text)
# Answers to queries, and whatever has been subscribed to.
signal replied(address, values)

const Channel = preload("channel.gd")
const Player = preload("player.gd")
const Replies = preload("replies.gd")
const Sending = preload("sending.gd")

const HEARTBEAT_SECONDS: float = 0.25

var channel: Channel = Channel.new()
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


# The server need not be running yet. The sounds stop after `lease_seconds` without an update.
func open(host: String = "127.0.0.1", port: int = 7733, lease_seconds: float = 5.0) -> int:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.randomize()
	session = "%08x" % random.randi()
	tag = "client-" + session
	lease = max(lease_seconds, 1.0)
	var error: int = channel.open(host, port)
	state = State.LIVE if error == OK else State.ENDED
	return error


func is_answered() -> bool:
	return boot_id != 0 and now - heard_at < lease


# It starts at the next update. The label begins its name on the server.
func emitter(sound: String, label: String = "") -> Player:
	return _start("emitter", sound, label)


func ambience(sound: String, label: String = "") -> Player:
	return _start("ambience", sound, label)


# `seconds` is a real clock's reading. A frame's delta will not do, since it leaves out stalls.
func update(seconds: float) -> void:
	if state == State.ENDED:
		return
	now = seconds
	if beats == 0:
		heard_at = now
	Replies.take_replies(self)
	if has_lost_bundle:
		has_lost_bundle = false
		Sending.requeue_recent(self)
	if now - beat_at >= HEARTBEAT_SECONDS:
		Sending.send_heartbeat(self)
		Sending.retry_spawns(self)
	Sending.send_queue(self)


# Sends what is waiting, and stops the client's emitters and ambiences.
func close() -> void:
	for player in players.values():
		player.change_state(State.ENDED)
	if state != State.ENDED:
		Sending.send_queue(self)
		Sending.send_farewell(self)
	channel.close()
	kept.clear()
	queue.clear()
	state = State.ENDED


func _start(kind: String, sound: String, label: String) -> Player:
	var player: Player = Player.new()
	player.begin(self, kind, sound, sound if label == "" else label)
	return player
