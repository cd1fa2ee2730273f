class_name EarfieldGeometry3D
extends EarfieldNode3D
## Sends the meshes of its parent, and of all under that, as walls that move with the parent.
##
## It follows meshes that are added and removed. It leaves out hidden nodes, bodies that move,
## and any node that has an EarfieldGeometry3D of its own, such as a door.

# A new mesh becomes a wall once it has stood still for this long.
const SETTLE_SECONDS: float = 0.1

## Whether it blocks sound.
@export var enabled: bool = true
## A material of the server's, such as brick or wood. Empty means the server's default.
@export var material: String = ""
## The server's material for the surfaces whose own Material has a given resource name.
@export var materials: Dictionary = {}
## Any other keys of a geometry, such as db.
@export var properties: Dictionary = {}

var _meshes: EarfieldMeshes = EarfieldMeshes.new()
var _batches: Array[EarfieldBatch] = []
var _frames_to_wait: int = 0
var _looked_at: float = 0.0


## Sends the meshes anew. Call it when one has been edited, moved, scaled or hidden, or when the
## settings above have changed. The old walls stand until the new ones have arrived.
func refresh() -> void:
	# A CSG shape has its mesh only at the end of the frame in which it changed.
	_frames_to_wait = 2


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		refresh()
	elif what == NOTIFICATION_EXIT_TREE:
		_meshes.forget()


func _arrive() -> void:
	_meshes.outdated.connect(refresh)
	_meshes.mesh_left.connect(_drop_mesh)


func _tell_server() -> void:
	if _frames_to_wait > 0:
		_frames_to_wait -= 1
		if _frames_to_wait == 0:
			_start_over()
	elif _earfield.client.now - _looked_at >= SETTLE_SECONDS and not get_tree().paused:
		_follow_changes()
	var frame: Transform3D = _frame()
	var angles: Vector3 = frame.basis.get_euler() * (180 / PI)
	for batch: EarfieldBatch in _batches:
		for geometry: EarfieldGeometry in batch.geometries:
			geometry.keep("position", frame.origin)
			# Godot's yaw and roll go to the left, and the server's to the right.
			geometry.keep("rotation", [-angles.y, angles.x, -angles.z])
			geometry.keep("enabled", enabled)


func _depart() -> void:
	_meshes.outdated.disconnect(refresh)
	_meshes.mesh_left.disconnect(_drop_mesh)
	for batch: EarfieldBatch in _batches:
		for geometry: EarfieldGeometry in batch.geometries:
			geometry.remove()
	_batches.clear()


# The server moves and turns a geometry but does not scale it, so scales go into the corners.
func _frame() -> Transform3D:
	var parent: Node3D = get_parent() as Node3D
	if parent == null or parent.global_basis.determinant() == 0:
		return Transform3D.IDENTITY
	return Transform3D(parent.global_basis.get_rotation_quaternion(), parent.global_position)


func _drop_mesh(node: Node3D) -> void:
	for batch: EarfieldBatch in _batches:
		batch.drop(node)


func _start_over() -> void:
	for batch: EarfieldBatch in _batches:
		_retire(batch)
	_batches = [EarfieldBatch.new()]
	_batches[0].add(_meshes.find_all(get_parent()))
	_send_batch(_batches[0])


func _follow_changes() -> void:
	_looked_at = _earfield.client.now
	var settled: Array[Node3D] = _meshes.find_settled()
	if not settled.is_empty():
		if _batches.is_empty() or _batches[-1].is_full():
			_batches.append(EarfieldBatch.new())
		_batches[-1].add(settled)
	for batch: EarfieldBatch in _batches.duplicate():
		if batch.is_stale:
			_send_batch(batch)


func _retire(batch: EarfieldBatch) -> void:
	for geometry: EarfieldGeometry in batch.geometries:
		_earfield.client.level.retire(geometry)
	batch.geometries.clear()


func _send_batch(batch: EarfieldBatch) -> void:
	_retire(batch)
	batch.is_stale = false
	if batch.nodes.is_empty():
		_batches.erase(batch)
	var faces: EarfieldFaces = EarfieldFaces.new(_frame(), material, materials)
	for node: Node3D in batch.nodes:
		faces.add_node(node)
	for made_of: String in faces.by_material:
		var corners: PackedVector3Array = faces.by_material[made_of]
		var geometry: EarfieldGeometry = _earfield.client.geometry(corners, get_parent().name)
		if made_of != "":
			geometry.keep("material", made_of)
		for key: String in properties:
			geometry.keep(key, properties[key])
		batch.geometries.append(geometry)
