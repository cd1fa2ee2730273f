extends Node
## The autoload that owns the client. The project settings [code]earfield/host[/code],
## [code]earfield/port[/code] and [code]earfield/lease[/code] choose the server.

const Client = preload("core/client.gd")

var client: Client = Client.new()


func _init() -> void:
	# After the nodes have moved, and during a pause too, or the lease would run out.
	process_priority = 1000
	process_mode = Node.PROCESS_MODE_ALWAYS
	client.refused.connect(_warn)
	var host: String = ProjectSettings.get_setting("earfield/host", "127.0.0.1")
	var port: int = ProjectSettings.get_setting("earfield/port", 7733)
	var error: int = client.open(host, port, ProjectSettings.get_setting("earfield/lease", 5.0))
	if error != OK:
		_warn(host, error_string(error))


func _process(_delta: float) -> void:
	client.update(Time.get_ticks_usec() / 1e6)


func _exit_tree() -> void:
	client.close()


## Plays a sound at a place, and forgets it.
func play(sound: String, at: Vector3) -> void:
	client.send("/play", [sound, at.x, at.y, at.z])


func _warn(address: String, text: String) -> void:
	push_warning("earfield: %s: %s" % [address, text])
