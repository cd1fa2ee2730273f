class_name EarfieldListener3D
extends EarfieldNode3D
## The ears. Make it a child of the camera.


func _tell_server() -> void:
	_earfield.client.keep("/listener/pose", [global_position, -global_basis.z, global_basis.y])
