extends SceneTree
# A game loop round the Godot core, for Godot 3. lib.sh describes its orders.
# It prints to stderr, since Godot buffers stdout.

const Client = preload("core/client.gd")

var client: Client = Client.new()
var named: Dictionary = {"0": client}
var crowd: Array = []
var frames_to_time: int = 0
var has_quit: bool = false


func _init() -> void:
	var arguments: Array = Array(OS.get_cmdline_args())
	has_quit = client.open("localhost", int(arguments[-3]), float(arguments[-2])) != OK
	client.connect("refused", self, "print_error")
	client.connect("replied", self, "print_reply")
	var frame: int = 0
	while not has_quit:
		take_orders(arguments[-1])
		play_frame(frame)
		frame += 1
		OS.delay_msec(16)
	client.close()
	quit()


func print_error(address: String, text: String) -> void:
	printerr("error %s %s" % [address, text])


func print_reply(address: String, values: Array) -> void:
	printerr("reply %s %s" % [address, values[0]])


func print_end(reason: String, name: String) -> void:
	printerr("ended %s %s" % [name, reason])


func start(verb: String, name: String, values: Array):
	var player = client.callv(verb, values)
	player.connect("ended", self, "print_end", [name])
	return player


func obey(verb: String, name: String, values: Array) -> void:
	match verb:
		"emitter", "ambience":
			named[name] = start(verb, name, values)
		"move":
			named[name].move(Vector3(values[0], values[1], values[2]))
		"set", "send":
			var key: String = values.pop_front()
			named[name].call("keep" if verb == "set" else verb, key, values)
		"stop", "glide":
			named[name].callv(verb, values)
		"crowd":
			while crowd.size() < int(name):
				crowd.append(start("emitter", "0", ["hum"]))
				crowd[-1].keep("loop", [true])
		"time":
			frames_to_time = int(name)
		_:
			has_quit = true


func take_orders(path: String) -> void:
	var file: File = File.new()
	if not file.file_exists(path) or file.open(path, File.READ) != OK:
		return
	for line in file.get_as_text().split("\n", false):
		var words: Array = Array(line.split("\t"))
		var values: Array = []
		for i in range(2, words.size()):
			values.append(float(words[i]) if words[i].is_valid_float() else words[i])
		obey(words[0], words[1] if words.size() > 1 else "", values)
	file.close()
	Directory.new().remove(path)


func play_frame(frame: int) -> void:
	var began: int = OS.get_ticks_usec()
	for i in range(crowd.size()):
		crowd[i].move(Vector3(i, 0, frame / 100.0))
	client.update(began / 1e6)
	if frames_to_time > 0:
		frames_to_time -= 1
		printerr("cost %d" % (OS.get_ticks_usec() - began))
