class_name EarfieldEntry
extends RefCounted
## A message that waits, or a property that is kept so that it can be sent again.

var scope: EarfieldScope
var address: String
var values: Array = []  # floats and strings
var is_kept: bool = true
var is_queued: bool = false
var is_suspect: bool = false  # it has been refused, so it no longer shares a bundle
var seconds: float = 0.0  # of a glide that has yet to be sent
var before_glide: Array = []
var bundled_at: float = -INF
var point_head: PackedByteArray


## A value as the floats and strings that OSC carries. Vectors and arrays are opened up.
static func flatten(value: Variant) -> Array:
	match typeof(value):
		TYPE_FLOAT, TYPE_INT, TYPE_BOOL:
			return [float(value)]
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [float(value.x), float(value.y)]
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return [float(value.x), float(value.y), float(value.z)]
		TYPE_VECTOR4, TYPE_VECTOR4I, TYPE_QUATERNION:
			return [float(value.x), float(value.y), float(value.z), float(value.w)]
	# The packed arrays are the types that follow Array.
	if typeof(value) < TYPE_ARRAY:
		return [str(value)]
	var flat: Array = []
	for item: Variant in value:
		flat.append_array(flatten(item))
	return flat
