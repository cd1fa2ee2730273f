class_name EarfieldEmitter3D
extends EarfieldSource3D
## A sound that follows its node.

## Loops it even if the server's scene does not.
@export var loop: bool = false
## Sends the way that it faces, for a sound with a cone.
@export var directional: bool = false


## Plays a sound after those that it is playing or has queued, or at once if it is silent.
func queue(next_sound: String) -> void:
	if is_playing():
		player.send("queue", next_sound)
	else:
		_start(next_sound)


func _settings() -> Array:
	return super() + [loop]


func _create(client: EarfieldClient, first_sound: String) -> EarfieldPlayer:
	var emitter: EarfieldPlayer = super(client, first_sound)
	if loop:
		emitter.keep("loop", true)
	return emitter


func _place(target: EarfieldPlayer) -> void:
	super(target)
	if directional:
		target.keep("forward", -global_basis.z)
