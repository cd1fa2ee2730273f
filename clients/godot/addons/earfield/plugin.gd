@tool
extends EditorPlugin
## Adds the autoload, and shows the settings under Project Settings.


func _enter_tree() -> void:
	for path: String in EarfieldAutoload.SETTINGS:
		var initial: Variant = EarfieldAutoload.SETTINGS[path]
		if not ProjectSettings.has_setting(path):
			ProjectSettings.set_setting(path, initial)
		ProjectSettings.set_initial_value(path, initial)
		ProjectSettings.set_as_basic(path, true)
		ProjectSettings.add_property_info({"name": path, "type": typeof(initial)})


func _enable_plugin() -> void:
	add_autoload_singleton("Earfield", "res://addons/earfield/earfield.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Earfield")
