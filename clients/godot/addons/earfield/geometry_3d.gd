class_name EarfieldGeometry3D
extends EarfieldNode3D
## Sends the meshes of its parent, and of all under that, as walls that move with the parent.
##
## It leaves out hidden nodes, bodies that move, and any node that has an EarfieldGeometry3D of its
## own, such as a door.

## Whether it blocks sound.
@export var enabled: bool = true
## A material of the server's, such as brick or wood. Empty means the server's default.
@export var material: String = ""
## The server's material for the surfaces whose own Material has a given resource name.
@export var materials: Dictionary = {}
## Any other keys of a geometry, such as db.
@export var properties: Dictionary = {}

# One for each of the server's materials.
var _geometries: Array[EarfieldGeometry] = []
var _frames_to_wait: int = 0


## Sends the meshes anew. Call it when they, their scale or the settings above have changed.
func refresh() -> void:
	# A CSG shape has its mesh only at the end of the frame in which it changed.
	_frames_to_wait = 2


func _notification(what: int) -> void:
	if what == NOTIFICATION_PARENTED:
		refresh()


func _arrive() -> void:
	refresh()


func _tell_server() -> void:
	if _frames_to_wait > 0:
		_frames_to_wait -= 1
		if _frames_to_wait == 0:
			_send_meshes()
	var frame: Transform3D = _frame()
	var angles: Vector3 = frame.basis.get_euler() * (180 / PI)
	for geometry: EarfieldGeometry in _geometries:
		geometry.keep("position", frame.origin)
		# Godot's yaw and roll go to the left, and the server's to the right.
		geometry.keep("rotation", [-angles.y, angles.x, -angles.z])
		geometry.keep("enabled", enabled)


func _depart() -> void:
	for geometry: EarfieldGeometry in _geometries:
		geometry.remove()
	_geometries.clear()


# The server moves and turns a geometry but does not scale it, so scales go into the corners.
func _frame() -> Transform3D:
	var parent: Node3D = get_parent() as Node3D
	if parent == null or parent.global_basis.determinant() == 0:
		return Transform3D.IDENTITY
	return Transform3D(parent.global_basis.get_rotation_quaternion(), parent.global_position)


func _send_meshes() -> void:
	_depart()
	var faces: EarfieldFaces = EarfieldFaces.new(_frame(), material, materials)
	_gather(get_parent(), faces)
	for made_of: String in faces.by_material:
		var label: String = get_parent().name
		var geometry: EarfieldGeometry = _earfield.client.geometry(faces.by_material[made_of], label)
		if made_of != "":
			geometry.keep("material", made_of)
		for key: String in properties:
			geometry.keep(key, properties[key])
		_geometries.append(geometry)


func _gather(node: Node, faces: EarfieldFaces) -> void:
	faces.add_node(node)
	for child: Node in node.get_children():
		var is_hidden: bool = child is Node3D and not child.visible
		var moves: bool = child is CharacterBody3D or child is RigidBody3D or child is AnimatableBody3D
		if not is_hidden and not moves and not child.get_children().any(_is_geometry):
			_gather(child, faces)


# With `is`, a script that names its own class leaks when Godot 4.6 exits.
static func _is_geometry(node: Node) -> bool:
	return node.has_method("_send_meshes")
