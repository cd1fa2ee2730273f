class_name EarfieldBatch
extends RefCounted
## Meshes that are sent together. When one changes, only its own batch is read again.

# A batch with fewer corners is quick to send again, so it takes in new meshes.
const FULL_CORNERS: int = 3 * 1024

var nodes: Dictionary = {}  # its keys
var geometries: Dictionary = {}  # by the keys of EarfieldFaces.sort
var is_stale: bool = false


func add(meshes: Array[Node3D]) -> void:
	for node: Node3D in meshes:
		nodes[node] = true
	is_stale = true


func drop(node: Node3D) -> void:
	is_stale = nodes.erase(node) or is_stale


func note_edit(node: Node3D) -> void:
	is_stale = nodes.has(node) or is_stale


func is_full() -> bool:
	var corners: int = 0
	for geometry: EarfieldGeometry in geometries.values():
		corners += geometry.triangles.size()
	return corners >= FULL_CORNERS
