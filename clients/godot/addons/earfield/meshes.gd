class_name EarfieldMeshes
extends RefCounted
## Finds the meshes that stand still under a node, and notices those that come and go later.
##
## It leaves out what is hidden, what moves, and any node that has an EarfieldGeometry3D of its own.

signal mesh_left(node: Node3D)
## Something has changed that only [method find_all] can follow.
signal outdated

const MOVING: Array[String] = ["CharacterBody3D", "RigidBody3D", "AnimatableBody3D"]

var _watched: Dictionary = {}  # its keys are the nodes that have been searched
var _newcomers: Dictionary = {}  # where each was last seen, or null


func find_all(root: Node) -> Array[Node3D]:
	forget()
	var found: Array[Node3D] = []
	_search(root, found)
	return found


## Those that have been added, and have not moved since the last call. So a bullet is never a wall.
func find_settled() -> Array[Node3D]:
	var found: Array[Node3D] = []
	for node: Node in _newcomers.keys():
		var place: Transform3D = node.transform if node is Node3D else Transform3D.IDENTITY
		if _newcomers[node] == null or _newcomers[node] != place:
			_newcomers[node] = place
			continue
		_newcomers.erase(node)
		if _is_wanted(node):
			_search(node, found)
	return found


func forget() -> void:
	for node: Node in _watched.keys():
		_unwatch(node)
	_newcomers.clear()


func _search(node: Node, found: Array[Node3D]) -> void:
	_watched[node] = true
	node.child_entered_tree.connect(_on_entered)
	node.child_exiting_tree.connect(_on_exiting)
	if EarfieldFaces.has_faces(node):
		found.append(node)
	for child: Node in node.get_children():
		if _is_wanted(child):
			_search(child, found)


func _unwatch(node: Node) -> void:
	_watched.erase(node)
	node.child_entered_tree.disconnect(_on_entered)
	node.child_exiting_tree.disconnect(_on_exiting)


func _on_entered(node: Node) -> void:
	# A CSG shape changes the mesh of the one that holds it.
	if _is_geometry(node) or _is_inner_shape(node):
		outdated.emit()
	elif not _watched.has(node):
		_newcomers[node] = null


func _on_exiting(node: Node) -> void:
	_newcomers.erase(node)
	if not _watched.has(node):
		return
	_unwatch(node)
	if _is_inner_shape(node):
		outdated.emit()
	elif node is Node3D:
		mesh_left.emit(node)


static func _is_wanted(node: Node) -> bool:
	if (node is Node3D and not node.visible) or MOVING.any(node.is_class):
		return false
	return not node.get_children().any(_is_geometry)


static func _is_inner_shape(node: Node) -> bool:
	return node.is_class("CSGShape3D") and node.get_parent().is_class("CSGShape3D")


# With `is`, scripts that name each other leak when Godot 4.6 exits.
static func _is_geometry(node: Node) -> bool:
	return node.has_method("_send_batch")
