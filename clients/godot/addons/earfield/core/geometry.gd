class_name EarfieldGeometry
extends EarfieldScope
## Triangles that block sound. Keep its position, rotation, material and other keys as a player's.

var triangles: PackedVector3Array
var corners_sent: int = 0


func remove() -> void:
	send("remove")
	state = State.ENDED
	# Entries refer back to their scope, and counted references free no cycle.
	kept.clear()
