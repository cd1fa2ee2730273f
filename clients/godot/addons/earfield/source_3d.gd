class_name EarfieldSource3D
extends EarfieldNode3D
## What emitters and zones share: a sound, its properties, and its life.
##
## It pauses with the tree, as its [member Node.process_mode] says.

## It has ended, other than by [method stop].
signal ended(reason: String)
## Its sound has passed a marker or a cue point.
signal marker_passed(marker: String)

# Of the sounds that it has stopped, it takes this many along.
const RELEASED_MAX: int = 8

## The sound's name on the server. Read when it starts.
@export var sound: String = ""
## Plays whenever it enters the tree.
@export var autoplay: bool = true
## Any keys of the server's reference, each with a value, a vector or an array. Read when it starts.
@export var properties: Dictionary = {}

## Null until it plays. Its keep, glide and send change the sound while it does.
var player: EarfieldPlayer

# What autoplay found. A script may add the node first and set it up after, within that frame.
var _settings_on_arrival: Array = []
var _released: Array[EarfieldPlayer] = []
var _is_held_by_tree: bool = false
var _pauses_with_tree: bool = false


func play() -> void:
	_start(sound)


## Over [param seconds], or without them through its release curves.
func stop(seconds: float = -1.0) -> void:
	_settings_on_arrival = []
	if not is_playing():
		return
	if _pauses_with_tree and is_instance_valid(_earfield):
		_earfield.adopt(player)
	player.release(seconds)
	_released.append(player)
	if _released.size() > RELEASED_MAX:
		_released.pop_front().stop()


func is_playing() -> bool:
	return player != null and not player.has_ended()


func _arrive() -> void:
	_autoplay()
	_settings_on_arrival = _settings()


func _tell_server() -> void:
	if not _settings_on_arrival.is_empty():
		if _settings_on_arrival != _settings():
			stop()
			_autoplay()
		_settings_on_arrival = []
	if is_playing():
		_follow_pause()
		_place(player)
	for old: EarfieldPlayer in _released.duplicate():
		if old.state == EarfieldScope.State.ENDED:
			_released.erase(old)
		else:
			_place(old)


func _depart() -> void:
	stop()
	for old: EarfieldPlayer in _released:
		old.stop()
	_released.clear()


func _settings() -> Array:
	return [sound, autoplay, properties.duplicate(true)]


func _start(first_sound: String) -> void:
	stop()
	if not is_inside_tree() or not _has_joined:
		push_error("earfield: %s can play only in the tree, with the plugin enabled" % name)
		return
	player = _create(_earfield.client, first_sound)
	player.ended.connect(ended.emit)
	player.marker_passed.connect(marker_passed.emit)
	for key: String in properties:
		player.keep(key, properties[key])
	_is_held_by_tree = false
	_pauses_with_tree = _is_pausable(self)
	_place(player)


static func _is_pausable(node: Node) -> bool:
	while node != null and node.process_mode == Node.PROCESS_MODE_INHERIT:
		node = node.get_parent()
	return node == null or node.process_mode == Node.PROCESS_MODE_PAUSABLE


func _create(client: EarfieldClient, first_sound: String) -> EarfieldPlayer:
	return client.emitter(first_sound, name)


func _place(target: EarfieldPlayer) -> void:
	target.move(global_position)


func _autoplay() -> void:
	if autoplay and sound != "":
		play()


# A sound that the game itself has paused stays so when the tree goes on.
func _follow_pause() -> void:
	if can_process() != _is_held_by_tree:
		return
	var pause: EarfieldEntry = player.kept.get("pause")
	if _is_held_by_tree or pause == null or pause.values in [[0.0], ["no"]]:
		_is_held_by_tree = not _is_held_by_tree
		player.keep("pause", _is_held_by_tree)
