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
}

var client: EarfieldClient = EarfieldClient.new()


func _init() -> void:
	# After the nodes have moved, and during a pause too, or the lease would run out.
	process_priority = 1000
	process_mode = Node.PROCESS_MODE_ALWAYS
	client.refused.connect(_warn)
	var error: Error = client.open(_setting("host"), _setting("port"), _setting("lease"))
	if error != OK:
		_warn(_setting("host"), error_string(error))


func _process(_delta: float) -> void:
	updating.emit()
	client.update(Time.get_ticks_usec() / 1e6)


func _exit_tree() -> void:
	client.close()


## Plays a sound at a place, and forgets it.
func play(sound: String, at: Vector3) -> void:
	client.send("/play", [sound, at])


static func _setting(key: String) -> Variant:
	var path: String = "earfield/" + key
	if ProjectSettings.has_setting(path):
		return ProjectSettings.get_setting_with_override(path)
	return SETTINGS[path]


func _warn(address: String, text: String) -> void:
	push_warning("earfield: %s: %s" % [address, text])
