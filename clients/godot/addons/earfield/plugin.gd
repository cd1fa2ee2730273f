@tool
extends EditorPlugin


func _enable_plugin() -> void:
	add_autoload_singleton("Earfield", "res://addons/earfield/earfield.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Earfield")
