class_name EarfieldNode3D
extends Node3D
## What the add-on's nodes share: they arrive, tell the server of each frame, and depart.
##
## A node that leaves the tree and is back within the frame, as with [method Node.reparent], has
## never gone. All this hangs on notifications, so a script that extends a node may have its own
## [code]_ready[/code] and [code]_process[/code].

var _earfield: EarfieldAutoload
var _has_joined: bool = false


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE and not _has_joined:
		_join_earfield()
	elif what == NOTIFICATION_PREDELETE and _has_joined:
		_leave_earfield()


func _join_earfield() -> void:
	_earfield = get_node_or_null("/root/Earfield")
	if _earfield == null:
		push_error("earfield: enable the plugin, under Project Settings, for %s to work" % name)
		return
	_has_joined = true
	_earfield.updating.connect(_on_updating)
	_arrive()


func _leave_earfield() -> void:
	_has_joined = false
	# When the game quits, the autoload may have been freed first.
	if is_instance_valid(_earfield):
		_earfield.updating.disconnect(_on_updating)
		_depart()


func _on_updating() -> void:
	if is_inside_tree():
		_tell_server()
	else:
		_leave_earfield()


func _arrive() -> void:
	pass


func _tell_server() -> void:
	pass


func _depart() -> void:
	pass
