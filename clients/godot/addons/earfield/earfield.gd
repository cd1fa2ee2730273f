class_name EarfieldAutoload
extends Node
## The autoload [code]Earfield[/code], which owns the client. The project's settings under
## [code]earfield/[/code] choose the server.

## Just before each frame's changes are sent, which is when the nodes say where they are.
signal updating

const SETTINGS: Dictionary = {
	"earfield/host": "127.0.0.1",
	"earfield/port": 7733,
	"earfield/lease": 5.0,
	"earfield/reset_server": false,
}

var client: EarfieldClient = EarfieldClient.new()

# The tag of the sounds that pause with the tree though no node holds them.
var _pause_tag: String
var _is_paused: bool = false


func _init() -> void:
	# After the nodes have moved, and during a pause too, or the lease would run out.
	process_priority = 1000
	process_mode = Node.PROCESS_MODE_ALWAYS
	client.refused.connect(_warn)
	var error: Error = client.open(_setting("host"), _setting("port"), _setting("lease"))
	if error != OK:
		_warn(_setting("host"), error_string(error))
	_pause_tag = client.tag + "-pause"
	# Here it comes before any node's sound, which a reset from a script's _ready would stop.
	if _setting("reset_server"):
		client.send("/server/reset")


func _process(_delta: float) -> void:
	updating.emit()
	_follow_pause()
	client.update(Time.get_ticks_usec() / 1e6)


func _exit_tree() -> void:
	client.close()


## Plays a sound once, and forgets it. With a Vector3 for [param at], it is part of the world and
## pauses with the tree. Without, it has no place and plays on, as a menu's click should.
func play(sound: String, at: Variant = null, properties: Dictionary = {}) -> void:
	var values: Array = [sound] if at == null else [sound, at]
	var tags: Array = []
	for key: String in properties:
		if key == "tags":
			tags = EarfieldEntry.flatten(properties[key])
		else:
			values += [key, properties[key]]
	if at != null and is_inside_tree() and not get_tree().paused:
		tags.append(_pause_tag)
	client.send("/play", values if tags.is_empty() else values + ["tags", " ".join(tags)])


## For a player that is about to be stopped: its release and its tail will pause with the tree.
func adopt(player: EarfieldPlayer) -> void:
	var own: EarfieldEntry = player.kept.get("tags")
	var tags: Array = own.values if own else [client.tag]
	if player.sent_at > -INF:
		client.send(player.prefix + "tags", " ".join(tags + [_pause_tag]))


# The lease ends the pause, and its sounds, if the game crashes in its menu.
func _follow_pause() -> void:
	var has_changed: bool = _is_paused != get_tree().paused
	_is_paused = get_tree().paused
	if has_changed:
		client.keep("/tag/%s/pause" % _pause_tag, _is_paused)
	if has_changed or (_is_paused and client.beat_at == client.now):
		client.send("/tag/%s/lease" % _pause_tag, client.lease if _is_paused else 0.0)


static func _setting(key: String) -> Variant:
	var path: String = "earfield/" + key
	if ProjectSettings.has_setting(path):
		return ProjectSettings.get_setting_with_override(path)
	return SETTINGS[path]


func _warn(address: String, text: String) -> void:
	push_warning("earfield: %s: %s" % [address, text])
