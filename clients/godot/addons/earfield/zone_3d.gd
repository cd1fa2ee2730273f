class_name EarfieldZone3D
extends EarfieldSource3D
## An ambience that is heard in a box or a sphere round its node, and is scaled with it.

enum Shape { BOX, SPHERE, EVERYWHERE }

# Unqualified, the type would be the game's own class of that name, if it has one.
@export var shape: EarfieldZone3D.Shape = Shape.BOX
## A box turns about the vertical only.
@export var size: Vector3 = Vector3(10, 4, 10)
## A sphere takes the largest of the node's three scales.
@export var radius: float = 5.0
## It fades to nothing this far outside, in world units.
@export var attenuation_distance: float = 1.0
## A higher priority takes its share first.
@export var priority: float = 0.0


func _settings() -> Array:
	return super() + [shape]


func _create(client: EarfieldClient, first_sound: String) -> EarfieldPlayer:
	return client.ambience(first_sound, name)


func _place(target: EarfieldPlayer) -> void:
	var scales: Vector3 = global_basis.get_scale().abs()
	if shape == Shape.BOX:
		# Godot's yaw turns to the left, and the server's to the right.
		var yaw: float = -rad_to_deg(global_rotation.y)
		target.keep("box", [global_position, size * scales, yaw])
	elif shape == Shape.SPHERE:
		target.keep("sphere", [global_position, radius * scales[scales.max_axis_index()]])
	target.keep("attenuation_distance", attenuation_distance)
	target.keep("priority", priority)
