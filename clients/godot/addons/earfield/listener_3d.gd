class_name EarfieldListener3D
extends EarfieldNode3D
## The ears. Make it a child of the camera.
##
## Of several with one [member listener_name], the one under the current camera hears. Failing
## that, it is the last in the tree that is under no camera, or else the last of all.

const GROUP: StringName = &"_earfield_listeners"

## Which listener of the server's scene it is. Empty means the main one.
@export var listener_name: String = ""
## A third-person character: distance, zones and walls then count from there, and direction from here.
@export var focus: Node3D

# Where it sent its pose in the last frame, or "" if another node did.
var _prefix: String = ""


func _arrive() -> void:
	add_to_group(GROUP)


func _tell_server() -> void:
	if _find_hearer() != self:
		_prefix = ""
		return
	var prefix: String = "/listener/" if _name() == "main" else "/listener/%s/" % listener_name
	if prefix != _prefix:
		_depart()
		_prefix = prefix
		# A cut to another camera is no movement, and must bend no pitch.
		_earfield.client.send(prefix + "teleport", global_position)
	_earfield.client.keep(prefix + "pose", [global_position, -global_basis.z, global_basis.y])
	if is_instance_valid(focus) and focus.is_inside_tree():
		_earfield.client.keep(prefix + "focus", focus.global_position)
	else:
		_drop_focus()


func _depart() -> void:
	_drop_focus()
	_prefix = ""


func _drop_focus() -> void:
	if _earfield.client.kept.has(_prefix + "focus"):
		_earfield.client.keep(_prefix + "focus", "none")


func _name() -> String:
	return "main" if listener_name == "" else listener_name


func _find_hearer() -> Node:
	var best: Node = self
	var best_claim: int = -1
	for node: Node in get_tree().get_nodes_in_group(GROUP):
		if node._name() == _name() and _claim_of(node) >= best_claim:
			best = node
			best_claim = _claim_of(node)
	return best


static func _claim_of(node: Node) -> int:
	while node != null and not node is Camera3D:
		node = node.get_parent()
	if node == null:
		return 1
	return 2 if node.is_current() else 0
