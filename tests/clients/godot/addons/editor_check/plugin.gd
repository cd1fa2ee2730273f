@tool
extends EditorPlugin
# Enables the add-on, prints the settings that it shows, sets the port, and quits.


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await get_tree().process_frame
	EditorInterface.set_plugin_enabled("earfield", true)
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("earfield/") and setting.usage & PROPERTY_USAGE_EDITOR_BASIC_SETTING:
			printerr("setting %s %s" % [setting.name, ProjectSettings.get_setting(setting.name)])
	ProjectSettings.set_setting("earfield/port", int(OS.get_cmdline_user_args()[0]))
	ProjectSettings.save()
	get_tree().quit()
