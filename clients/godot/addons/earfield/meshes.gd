class_name EarfieldMeshes
extends RefCounted
## Finds the meshes that stand still under a node, and notices how they change later.
##
## It leaves out what is hidden, what moves, and any node that has an EarfieldGeometry3D of its own.
## Godot signals that a node has come or gone, but not that it has moved or had a cell set. So the
## nodes are also looked at in rounds, a few in each frame.

signal meshes_came(nodes: Array[Node3D])
signal mesh_left(node: Node3D)
signal mesh_edited(node: Node3D)
## Something has changed that only [method find_all] can follow.
signal outdated

const MOVING: Array[String] = [
	"CharacterBody3D", "RigidBody3D", "AnimatableBody3D", "SoftBody3D", "PhysicalBone3D"
]
const LOOKS_PER_FRAME: int = 64
# Between two rounds. A change counts once it has lasted from one to the next.
const REST_SECONDS: float = 0.1

var _root: Node
var _places: Dictionary = {}  # of each node that has been searched
var _shapes: Dictionary = {}  # of those, as they were last reported
var _drafts: Dictionary = {}  # shapes that differ from those, and may change again
var _newcomers: Dictionary = {}  # where each was last seen, or null
var _edits: Dictionary = {}  # how often each Mesh has changed, by its ID
var _round: Array = []  # the nodes that have yet to be looked at
var _rested_at: float = 0.0


func find_all(root: Node) -> Array[Node3D]:
	forget()
	_root = root
	var found: Array[Node3D] = []
	_search(root, found)
	return found


## Call it in each frame. True if a round has just ended.
func look(now: float) -> bool:
	if now < _rested_at:
		return false
	if _round.is_empty():
		_round = _places.keys() + _newcomers.keys()
	for _i: int in mini(LOOKS_PER_FRAME, _round.size()):
		var node: Variant = _round.pop_back()
		if is_instance_valid(node) and _places.has(node):
			_look_at_known(node)
		elif is_instance_valid(node) and _newcomers.has(node):
			_look_at_newcomer(node)
	if _round.is_empty():
		_rested_at = now + REST_SECONDS
	return _round.is_empty()


func forget() -> void:
	for node: Node in _places.keys():
		_unwatch(node)
	_newcomers.clear()
	_round.clear()


func _search(node: Node, found: Array[Node3D]) -> void:
	_places[node] = _place_of(node)
	_shapes[node] = _shape_of(node)
	node.child_entered_tree.connect(_on_entered)
	node.child_exiting_tree.connect(_on_exiting)
	if EarfieldFaces.may_have_faces(node):
		found.append(node)
	for child: Node in node.get_children():
		if _is_wanted(child):
			_search(child, found)
		elif not _is_left_out(child):
			_newcomers[child] = null


func _unwatch(node: Node) -> void:
	_places.erase(node)
	_shapes.erase(node)
	_drafts.erase(node)
	node.child_entered_tree.disconnect(_on_entered)
	node.child_exiting_tree.disconnect(_on_exiting)


# Only what has stopped becomes a wall, so a bullet never does.
func _look_at_newcomer(node: Node) -> void:
	var place: Variant = _place_of(node)
	if _is_left_out(node):
		_newcomers.erase(node)
	elif place == null or place != _newcomers[node]:
		_newcomers[node] = place
	else:
		_newcomers.erase(node)
		var found: Array[Node3D] = []
		_search(node, found)
		meshes_came.emit(found)


func _look_at_known(node: Node) -> void:
	if node != _root and _place_of(node) != _places[node]:
		_drop(node)
		_newcomers[node] = _place_of(node)
		return
	var shape: Variant = _shape_of(node)
	if shape == _shapes[node]:
		_drafts.erase(node)
	elif not _drafts.has(node) or shape != _drafts[node]:
		_drafts[node] = shape
	else:
		_shapes[node] = shape
		mesh_edited.emit(node)


func _drop(node: Node) -> void:
	for child: Node in node.get_children():
		_drop(child)
	_on_exiting(node)


# Null while it is hidden.
static func _place_of(node: Node) -> Variant:
	if not node is Node3D:
		return Transform3D.IDENTITY
	var place: Variant = node.transform
	return place if node.visible else null


# A value that changes when the node's triangles do.
func _shape_of(node: Node) -> Array:
	if node is MeshInstance3D:
		return [] if node.mesh == null else [node.mesh.get_instance_id(), _edits_of(node.mesh)]
	if node.is_class("GridMap"):
		# A scene file keeps the cells in `data`, which is far quicker to read than they are.
		return ["data", "mesh_library", "cell_size", "cell_scale"].map(node.get)
	# A CSG shape makes a new Mesh whenever it, or a shape under it, has changed.
	return node.call("get_meshes") if node.is_class("CSGShape3D") else []


func _edits_of(mesh: Mesh) -> int:
	var id: int = mesh.get_instance_id()
	if not _edits.has(id):
		_edits[id] = 0
		mesh.changed.connect(_on_edited.bind(id))
	return _edits[id]


func _on_edited(id: int) -> void:
	_edits[id] += 1


func _on_entered(node: Node) -> void:
	if _is_geometry(node):
		outdated.emit()
	elif not _places.has(node):
		_newcomers[node] = null


func _on_exiting(node: Node) -> void:
	_newcomers.erase(node)
	if not _places.has(node):
		return
	_unwatch(node)
	if node is Node3D:
		mesh_left.emit(node)


static func _is_wanted(node: Node) -> bool:
	return _place_of(node) != null and not _is_left_out(node)


static func _is_left_out(node: Node) -> bool:
	return MOVING.any(node.is_class) or node.get_children().any(_is_geometry)


# With `is`, scripts that name each other leak when Godot 4.6 exits.
static func _is_geometry(node: Node) -> bool:
	return node.has_method("_send_batch")
