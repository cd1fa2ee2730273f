class_name EarfieldFaces
extends RefCounted
## Collects the triangles of meshes, CSG shapes and grid maps, and sorts them into geometries.

# A large level is cut into blocks of about this many corners, so that an edit resends only one.
const BLOCK_CORNERS: int = 3 * 4096

var _to_frame: Transform3D
var _usual_material: String
var _materials: Dictionary
var _surfaces: Dictionary = {}  # of each Mesh, since a grid map has the same few in all its cells
var _pieces: Array[Array] = []  # each is a material's name, a place in the frame, and corners
var _corner_count: int = 0
var _bounds: AABB  # of the pieces' places


func _init(frame: Transform3D, usual_material: String, materials: Dictionary) -> void:
	_to_frame = frame.inverse()
	_usual_material = usual_material
	_materials = materials


# The last two classes go by name, since an engine may be built without them.
static func may_have_faces(node: Node) -> bool:
	if node is MeshInstance3D:
		return node.skin == null
	return node.is_class("GridMap") or (node.is_class("CSGShape3D") and node.call("is_root_shape"))


func add_node(node: Node3D) -> void:
	var place: Transform3D = _to_frame * node.global_transform
	if not node is MeshInstance3D:
		var pairs: Array = node.call("get_meshes")
		for i: int in range(0, pairs.size(), 2):
			var mesh: Mesh = pairs[i + 1]
			_add_mesh(mesh, place * pairs[i], _material_of.bind(mesh, node))
	elif node.mesh != null:
		_add_mesh(node.mesh, place, node.get_active_material)


## Corners, relative to the frame. Each key is an array of a material's name and a block.
func sort() -> Dictionary:
	var blocks: float = float(_corner_count) / BLOCK_CORNERS
	var width: float = maxf(_bounds.size.x, _bounds.size.z)
	# A power of two, so that the blocks stay as they are while the level grows a little.
	var side: float = pow(2, roundf(log(maxf(width / sqrt(maxf(blocks, 1)), 1)) / log(2)))
	var sorted: Dictionary = {}
	for piece: Array in _pieces:
		var place: Transform3D = piece[1]
		var block: Vector2 = Vector2(place.origin.x, place.origin.z) / side
		var key: Array = [piece[0], Vector2i(block.floor()) if blocks > 2 else Vector2i.ZERO]
		if not sorted.has(key):
			sorted[key] = PackedVector3Array()
		sorted[key].append_array(place * piece[2])
	return sorted


func _add_mesh(mesh: Mesh, place: Transform3D, material_of: Callable) -> void:
	if not _surfaces.has(mesh):
		_surfaces[mesh] = range(mesh.get_surface_count()).map(_corners_of.bind(mesh))
	_bounds = _bounds.expand(place.origin) if _pieces else AABB(place.origin, Vector3.ZERO)
	for surface: int in _surfaces[mesh].size():
		var look: Material = material_of.call(surface)
		var made_of: String = _materials.get(look.resource_name if look else "", _usual_material)
		_pieces.append([made_of, place, _surfaces[mesh][surface]])
		_corner_count += _surfaces[mesh][surface].size()


static func _material_of(surface: int, mesh: Mesh, node: Node3D) -> Material:
	if node is GeometryInstance3D and node.material_override != null:
		return node.material_override
	return mesh.surface_get_material(surface)


static func _corners_of(surface: int, mesh: Mesh) -> PackedVector3Array:
	var arrays: Array = mesh.surface_get_arrays(surface)
	var is_solid: bool = mesh is PrimitiveMesh and not mesh is PointMesh
	if mesh is ArrayMesh:
		is_solid = mesh.surface_get_primitive_type(surface) == Mesh.PRIMITIVE_TRIANGLES
	if not is_solid or not arrays[Mesh.ARRAY_VERTEX] is PackedVector3Array:
		return PackedVector3Array()
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	if not arrays[Mesh.ARRAY_INDEX]:
		return vertices
	var corners: PackedVector3Array = PackedVector3Array()
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		corners.append(vertices[index])
	return corners
