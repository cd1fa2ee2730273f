extends SceneTree
# A game loop round the Godot core. lib.sh describes its orders.
# It prints to stderr, since Godot buffers stdout.

var client := EarfieldClient.new()
var named := {"0": client}
var crowd: Array[EarfieldPlayer] = []
var frames_to_time := 0
var has_quit := false


func _init() -> void:
	var arguments := OS.get_cmdline_user_args()
	has_quit = client.open("localhost", int(arguments[0]), float(arguments[1])) != OK
	client.refused.connect(func(address, text): printerr("error %s %s" % [address, text]))
	client.replied.connect(func(address, values): printerr("reply %s %s" % [address, values[0]]))
	var frame := 0
	while not has_quit:
		take_orders(arguments[2])
		play_frame(frame)
		frame += 1
		OS.delay_msec(16)
	client.close()
	quit()


func start(verb: String, name: String, values: Array) -> EarfieldPlayer:
	var player: EarfieldPlayer = client.callv(verb, values)
	player.ended.connect(func(reason): printerr("ended %s %s" % [name, reason]))
	player.marker_passed.connect(func(marker): printerr("marker %s %s" % [name, marker]))
	return player


func obey(verb: String, name: String, values: Array) -> void:
	match verb:
		"emitter", "ambience":
			named[name] = start(verb, name, values)
		"move":
			named[name].move(Vector3(values[0], values[1], values[2]))
		"set", "send":
			named[name].call("keep" if verb == "set" else verb, values[0], values.slice(1))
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
	if not FileAccess.file_exists(path):
		return
	for line in FileAccess.get_file_as_string(path).split("\n", false):
		var words := Array(line.split("\t"))
		var values := words.slice(2).map(func(word): return float(word) if word.is_valid_float() else word)
		obey(words[0], words[1] if words.size() > 1 else "", values)
	DirAccess.remove_absolute(path)


func play_frame(frame: int) -> void:
	var began := Time.get_ticks_usec()
	for i in crowd.size():
		crowd[i].move(Vector3(i, 0, frame / 100.0))
	client.update(began / 1e6)
	if frames_to_time > 0:
		frames_to_time -= 1
		printerr("cost %d" % (Time.get_ticks_usec() - began))
