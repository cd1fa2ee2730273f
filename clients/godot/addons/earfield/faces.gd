class_name EarfieldFaces
extends RefCounted
## Collects the triangles of meshes, CSG shapes and grid maps, sorted by the server's materials.

## A PackedVector3Array of corners, relative to the frame, for each material's name.
var by_material: Dictionary = {}

var _to_frame: Transform3D
var _usual_material: String
var _materials: Dictionary


func _init(frame: Transform3D, usual_material: String, materials: Dictionary) -> void:
	_to_frame = frame.inverse()
	_usual_material = usual_material
	_materials = materials


# The last two classes go by name, since an engine may be built without them.
static func has_faces(node: Node) -> bool:
	if node is MeshInstance3D:
		return node.mesh != null and node.skin == null
	return node.is_class("GridMap") or (node.is_class("CSGShape3D") and node.call("is_root_shape"))


func add_node(node: Node3D) -> void:
	if not has_faces(node):
		return
	if node is MeshInstance3D:
		_add_mesh(node.mesh, node.global_transform, node.get_active_material)
	else:
		var pairs: Array = node.call("get_meshes")
		for i: int in range(0, pairs.size(), 2):
			var mesh: Mesh = pairs[i + 1]
			_add_mesh(mesh, node.global_transform * pairs[i], mesh.surface_get_material)


func _add_mesh(mesh: Mesh, to_world: Transform3D, material_of: Callable) -> void:
	for surface: int in mesh.get_surface_count():
		var look: Material = material_of.call(surface)
		var made_of: String = _materials.get(look.resource_name if look else "", _usual_material)
		var corners: PackedVector3Array = by_material.get(made_of, PackedVector3Array())
		corners.append_array(_to_frame * to_world * _corners_of(mesh, surface))
		by_material[made_of] = corners


static func _corners_of(mesh: Mesh, surface: int) -> PackedVector3Array:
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
