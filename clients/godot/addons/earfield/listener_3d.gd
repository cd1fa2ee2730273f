class_name EarfieldListener3D
extends EarfieldNode3D
## The ears. Make it a child of the camera.

## Which listener of the server's scene it is. Empty means the main one.
@export var listener_name: String = ""
## A third-person character: distance, zones and walls then count from there, and direction from here.
@export var focus: Node3D

# The address that holds its focus, if any does.
var _focus_address: String = ""


func _tell_server() -> void:
	var prefix: String = "/listener/" if listener_name == "" else "/listener/%s/" % listener_name
	_earfield.client.keep(prefix + "pose", [global_position, -global_basis.z, global_basis.y])
	var has_focus: bool = is_instance_valid(focus) and focus.is_inside_tree()
	if not has_focus or _focus_address != prefix + "focus":
		_depart()
	if has_focus:
		_focus_address = prefix + "focus"
		_earfield.client.keep(_focus_address, focus.global_position)


func _depart() -> void:
	if _focus_address != "":
		_earfield.client.keep(_focus_address, "none")
	_focus_address = ""
