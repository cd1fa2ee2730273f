class_name EarfieldListener3D
extends Node3D
## The ears. Make it a child of the camera.

@onready var _earfield: Node = get_node("/root/Earfield")


func _init() -> void:
	process_priority = 999


func _process(_delta: float) -> void:
	var at: Vector3 = global_position
	var forward: Vector3 = -global_transform.basis.z
	var up: Vector3 = global_transform.basis.y
	_earfield.client.keep(
		"/listener/pose", [at.x, at.y, at.z, forward.x, forward.y, forward.z, up.x, up.y, up.z]
	)
