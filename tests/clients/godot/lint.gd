extends SceneTree
# Loads the scripts that its arguments name, with each warning that is on by default as an error.

const WARNINGS := "debug/gdscript/warnings/"


func _initialize() -> void:
	for setting in ProjectSettings.get_property_list():
		var level = ProjectSettings.get_setting(setting.name)
		if setting.name.begins_with(WARNINGS) and level is int and level == 1:
			ProjectSettings.set_setting(setting.name, 2)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {"res://": 1})
	var has_faults := false
	for path in OS.get_cmdline_user_args():
		var is_source := path.begins_with("addons/earfield/") or path.begins_with("example/")
		ProjectSettings.set_setting(WARNINGS + "untyped_declaration", 2 if is_source else 0)
		ProjectSettings.settings_changed.emit()
		has_faults = load(path).reload(true) != OK or has_faults
	quit(int(has_faults))
