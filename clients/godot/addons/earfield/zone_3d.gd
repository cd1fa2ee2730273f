class_name EarfieldZone3D
extends EarfieldSource3D
## An ambience that is heard in a box or a sphere round its node.

enum Shape { BOX, SPHERE, EVERYWHERE }

@export var shape: Shape = Shape.BOX
## In world units. A box turns about the vertical only.
@export var size: Vector3 = Vector3(10, 4, 10)
@export var radius: float = 5.0
## It fades to nothing this far outside.
@export var attenuation_distance: float = 1.0
## A higher priority takes its share first.
@export var priority: float = 0.0


func _create(client: Client) -> Player:
	return client.ambience(sound, name)


func _place() -> void:
	var at: Vector3 = global_position
	if shape == Shape.BOX:
		# Godot's yaw turns to the left, and the server's to the right.
		var yaw: float = -rad_to_deg(global_rotation.y)
		player.keep("box", [at.x, at.y, at.z, size.x, size.y, size.z, yaw])
	elif shape == Shape.SPHERE:
		player.keep("sphere", [at.x, at.y, at.z, radius])
	player.keep("attenuation_distance", [attenuation_distance])
	player.keep("priority", [priority])
