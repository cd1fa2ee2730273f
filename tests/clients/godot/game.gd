extends Node3D
# A game that uses the nodes. Each line of the file of orders names one of its methods.


# Its own _ready and _process must not displace the add-on's work.
class Torch:
	extends EarfieldEmitter3D

	func _ready() -> void:
		position.y = 7

	func _process(_delta: float) -> void:
		position.z = 8


var hero := Player.new()


func _ready() -> void:
	add_child(hero)
	$Fire.player.keep("gain", 0.5)
	$Tick.ended.connect(func(reason): printerr("ended tick ", reason))
	get_tree().process_frame.connect(take_orders)


func take_orders() -> void:
	var path := OS.get_cmdline_user_args()[0]
	if FileAccess.file_exists(path):
		for line in FileAccess.get_file_as_string(path).split("\n", false):
			var words := Array(line.split("\t"))
			callv(words[0], words.slice(1))
		DirAccess.remove_absolute(path)


func sync(token: String) -> void:
	Earfield.client.replied.connect(
		func(address, values): printerr("reply %s %s" % [address, values[0]]), CONNECT_ONE_SHOT
	)
	Earfield.client.send("/server/sync", token)


func pause(is_paused: String) -> void:
	get_tree().paused = is_paused == "yes"


func load_cart() -> void:
	$Fire.reparent($Cart, false)
	$Tick.reparent($Cart)


func light_torch() -> void:
	var torch := Torch.new()
	torch.name = "Torch"
	add_child(torch)
	torch.sound = "hum"
	torch.loop = true
	torch.position.x = 6


func put_away() -> void:
	var torch := $Torch
	remove_child(torch)
	tree_exiting.connect(torch.free)
	$Menu.queue_free()


func quit() -> void:
	get_tree().quit()
