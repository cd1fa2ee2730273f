extends Node3D
## Turns, and so carries the fire round the listener.


func _process(delta: float) -> void:
	rotate_y(delta)
