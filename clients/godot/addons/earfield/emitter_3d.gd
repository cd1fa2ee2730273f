class_name EarfieldEmitter3D
extends EarfieldSource3D
## A sound that follows its node.

## Loops it even if the server's scene does not.
@export var loop: bool = false
## Sends the way that it faces, for a sound with a cone.
@export var directional: bool = false


func _settings() -> Array:
	return super() + [loop]


func _create(client: EarfieldClient) -> EarfieldPlayer:
	var emitter: EarfieldPlayer = super(client)
	if loop:
		emitter.keep("loop", true)
	return emitter


func _place() -> void:
	super()
	if directional:
		player.keep("forward", -global_basis.z)
