class_name EarfieldSource3D
extends Node3D
## What emitters and zones share: a sound, its properties, and its life.

## It has ended, other than by [method stop].
signal ended(reason: String)

const Client = preload("core/client.gd")
const Player = preload("core/player.gd")

## The sound's name on the server.
@export var sound: String = ""
## Plays whenever it enters the tree.
@export var autoplay: bool = true
## Any keys of the server's reference, each with a value or an array. Read when it starts.
@export var properties: Dictionary = {}

## Null until it plays. Its keep, glide and send change the sound while it does.
var player: Player


func _init() -> void:
	process_priority = 999


func _enter_tree() -> void:
	# Deferred, so that a script can place the node after adding it.
	_autoplay.call_deferred()


func _process(_delta: float) -> void:
	if is_playing():
		_place()


func _exit_tree() -> void:
	stop()


func play() -> void:
	stop()
	player = _create(get_node("/root/Earfield").client)
	player.ended.connect(_on_ended)
	for key in properties:
		var value: Variant = properties[key]
		player.keep(key, value if value is Array else [value])
	_place()


## Over [param seconds], or without them through its release curves.
func stop(seconds: float = -1.0) -> void:
	if player != null:
		player.stop(seconds)


func is_playing() -> bool:
	return player != null and not player.has_ended()


func _create(client: Client) -> Player:
	return client.emitter(sound, name)


func _place() -> void:
	player.move(global_position)


func _autoplay() -> void:
	if autoplay and sound != "" and is_inside_tree() and not is_playing():
		play()


func _on_ended(reason: String) -> void:
	ended.emit(reason)
