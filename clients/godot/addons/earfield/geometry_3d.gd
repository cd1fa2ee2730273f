class_name EarfieldGeometry3D
extends EarfieldNode3D
## Sends the meshes of its parent, and of all under that, as walls that move with the parent.
##
## It follows meshes that are added, removed, moved, hidden or edited. It leaves out hidden nodes,
## bodies that move, and any node that has an EarfieldGeometry3D of its own, such as a door.

## Whether it blocks sound.
@export var enabled: bool = true
## Blocks sound while its parent is hidden too, as a plain copy of a detailed level should.
@export var blocks_when_hidden: bool = false
## A material of the server's, such as brick or wood. Empty means the server's default.
@export var material: String = ""
## The server's material for the surfaces whose own Material has a given resource name.
@export var materials: Dictionary = {}
## Any other keys of a geometry, such as db.
@export var properties: Dictionary = {}

var _meshes: EarfieldMeshes = EarfieldMeshes.new()
var _batches: Array[EarfieldBatch] = []
var _frames_to_wait: int = 0
var _scale: Vector3  # the parent's, when its meshes were read
var _last_scale: Vector3
var _pose: Array = []  # as the geometries have it


## Sends the meshes anew. Call it when the materials or the properties have changed. The old walls
## stand until the new ones have arrived.
func refresh() -> void:
	# A CSG shape has its mesh only at the end of the frame in which it changed.
	_frames_to_wait = 2


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		refresh()
	elif what == NOTIFICATION_EXIT_TREE:
		_meshes.forget()


func _arrive() -> void:
	_meshes = EarfieldMeshes.new()
	_meshes.outdated.connect(refresh)
	_meshes.meshes_came.connect(_add_meshes)
	_meshes.mesh_left.connect(_drop_mesh)
	_meshes.mesh_edited.connect(_note_edit)


func _tell_server() -> void:
	if _frames_to_wait > 0:
		_frames_to_wait -= 1
		if _frames_to_wait == 0:
			_start_over()
	elif _is_time_passing() and _meshes.look(_earfield.client.now):
		_follow_changes()
	_place()


# While it is not, a bullet stands as still as a wall.
func _is_time_passing() -> bool:
	return not get_tree().paused and Engine.time_scale > 0


func _depart() -> void:
	for batch: EarfieldBatch in _batches:
		for geometry: EarfieldGeometry in batch.geometries.values():
			geometry.remove()
	_batches.clear()


func _place() -> void:
	var frame: Transform3D = _frame()
	var is_solid: bool = enabled and (blocks_when_hidden or is_visible_in_tree())
	if _pose == [frame, is_solid]:
		return
	_pose = [frame, is_solid]
	var angles: Vector3 = frame.basis.get_euler() * (180 / PI)
	for batch: EarfieldBatch in _batches:
		for geometry: EarfieldGeometry in batch.geometries.values():
			geometry.keep("position", frame.origin)
			# Godot's yaw and roll go to the left, and the server's to the right.
			geometry.keep("rotation", [-angles.y, angles.x, -angles.z])
			geometry.keep("enabled", is_solid)


# The server moves and turns a geometry but does not scale it, so scales go into the corners.
func _frame() -> Transform3D:
	var parent: Node3D = get_parent() as Node3D
	if parent == null or parent.global_basis.determinant() == 0:
		return Transform3D.IDENTITY
	return Transform3D(parent.global_basis.get_rotation_quaternion(), parent.global_position)


func _parent_scale() -> Vector3:
	var parent: Node3D = get_parent() as Node3D
	return parent.global_basis.get_scale() if parent else Vector3.ONE


func _add_meshes(nodes: Array[Node3D]) -> void:
	if nodes.is_empty():
		return
	if _batches.is_empty() or _batches[-1].is_full():
		_batches.append(EarfieldBatch.new())
	_batches[-1].add(nodes)


func _drop_mesh(node: Node3D) -> void:
	for batch: EarfieldBatch in _batches:
		batch.drop(node)


func _note_edit(node: Node3D) -> void:
	for batch: EarfieldBatch in _batches:
		batch.note_edit(node)


func _start_over() -> void:
	for batch: EarfieldBatch in _batches:
		batch.geometries.values().map(_earfield.client.level.retire)
	_batches.clear()
	_scale = _parent_scale()
	_add_meshes(_meshes.find_all(get_parent()))
	_follow_changes()


func _follow_changes() -> void:
	var new_scale: Vector3 = _parent_scale()
	if new_scale.is_equal_approx(_last_scale) and not new_scale.is_equal_approx(_scale):
		refresh()
	_last_scale = new_scale
	for batch: EarfieldBatch in _batches.duplicate():
		if batch.is_stale:
			_send_batch(batch)


# A geometry whose corners are as they were stays.
func _send_batch(batch: EarfieldBatch) -> void:
	batch.is_stale = false
	if batch.nodes.is_empty():
		_batches.erase(batch)
	var faces: EarfieldFaces = EarfieldFaces.new(_frame(), material, materials)
	for node: Node3D in batch.nodes:
		faces.add_node(node)
	var sorted: Dictionary = faces.sort()
	for key: Array in batch.geometries.keys():
		if not sorted.has(key) or sorted[key] != batch.geometries[key].triangles:
			_earfield.client.level.retire(batch.geometries[key])
			batch.geometries.erase(key)
	for key: Array in sorted:
		if not batch.geometries.has(key):
			batch.geometries[key] = _make_geometry(key[0], sorted[key])
	_pose = []


func _make_geometry(made_of: String, corners: PackedVector3Array) -> EarfieldGeometry:
	var geometry: EarfieldGeometry = _earfield.client.geometry(corners, get_parent().name)
	if made_of != "":
		geometry.keep("material", made_of)
	for key: String in properties:
		geometry.keep(key, properties[key])
	return geometry
