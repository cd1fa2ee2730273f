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
	$Tick.marker_passed.connect(func(marker): printerr("marker tick ", marker))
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


func add(node: Node3D, parent: Node, title: String, at := Vector3.ZERO) -> Node3D:
	node.name = title
	node.position = at
	parent.add_child(node)
	return node


func add_box(parent: Node, title: String, at: Vector3, size: Vector3) -> MeshInstance3D:
	var box: MeshInstance3D = add(MeshInstance3D.new(), parent, title, at)
	box.mesh = BoxMesh.new()
	box.mesh.size = size
	return box


func add_geometry(parent: Node, material: String) -> EarfieldGeometry3D:
	var geometry: EarfieldGeometry3D = add(EarfieldGeometry3D.new(), parent, "Sound")
	geometry.material = material
	return geometry


func join() -> void:
	var ears: EarfieldListener3D = add(EarfieldListener3D.new(), self, "Second", Vector3(0, 5, 9))
	ears.listener_name = "second"
	ears.focus = add(Node3D.new(), self, "Hero", Vector3(2, 0, 0))


func lose_hero() -> void:
	$Hero.queue_free()


func build_house() -> void:
	var house := add(Node3D.new(), self, "House", Vector3(100, 0, 0))
	add_geometry(house, "brick").materials = {"Pane": "glass"}
	add_box(house, "Hidden", Vector3(-20, 1, 0), Vector3.ONE).visible = false
	add_box(add(CharacterBody3D.new(), house, "Guest"), "Body", Vector3(-10, 1, 0), Vector3.ONE)
	var flag := SoftBody3D.new()
	flag.mesh = BoxMesh.new()
	flag.mesh.size.y = 4
	add(flag, house, "Flag", Vector3(-15, 1, 0))

	# The wall is two cells of a grid map.
	var wall: GridMap = add(GridMap.new(), house, "Wall", Vector3(0, 0, -3))
	var cell := BoxMesh.new()
	cell.size = Vector3(2, 3, 0.2)
	wall.mesh_library = MeshLibrary.new()
	wall.mesh_library.create_item(0)
	wall.mesh_library.set_item_mesh(0, cell)
	wall.set_cell_item(Vector3i(-1, 0, 0), 0)
	wall.set_cell_item(Vector3i(0, 0, 0), 0)

	# The window is two panes, each with its Material in another property.
	var glass := StandardMaterial3D.new()
	glass.resource_name = "Pane"
	for i in 2:
		var pane: CSGBox3D = add(CSGBox3D.new(), house, "Pane%d" % i, Vector3(4.5 + i, 1, 0))
		pane.scale = Vector3(1, 2, 1)
		pane.set(["material", "material_override"][i], glass)

	var door := add(Node3D.new(), house, "Door", Vector3(0, 0, 5))
	door.scale = Vector3(1, 2, 1)
	add_box(door, "Leaf", Vector3(0.5, 0.5, 0), Vector3(1, 1, 0.1))
	add_geometry(door, "wood")


func turn_door(x: String, y: String, z: String) -> void:
	$House/Door.rotation_degrees = Vector3(float(x), float(y), float(z))


func copy_door() -> void:
	var twin := add(Node3D.new(), self, "Twin")
	add_box(twin, "Leaf", Vector3.ZERO, Vector3(1, 1, 0.1)).transform = $House/Door/Leaf.global_transform
	add_geometry(twin, "tile")


func raise_hill(side: String, material := "") -> void:
	var hill: MeshInstance3D = add(MeshInstance3D.new(), self, "Hill", Vector3(0, -9, 0))
	hill.mesh = PlaneMesh.new()
	hill.mesh.subdivide_width = int(side) - 1
	hill.mesh.subdivide_depth = int(side) - 1
	add_geometry(hill, material)


func refresh_hill() -> void:
	$Hill/Sound.refresh()


func dig_dungeon() -> void:
	add_geometry(add(Node3D.new(), self, "Dungeon"), "concrete")


func add_room(title: String, x: String) -> void:
	var room := add(StaticBody3D.new(), $Dungeon, title, Vector3(float(x), 0, 0))
	add_box(room, "Wall", Vector3(0, 1, 0), Vector3(2, 2, 2))


func change(path: String, property: String, value: String) -> void:
	get_node(path).set_indexed(property, str_to_var(value))


func lay_floor(side: String) -> void:
	var grid: GridMap = add(GridMap.new(), $Dungeon, "Grid")
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	for x in int(side):
		for z in int(side):
			grid.set_cell_item(Vector3i(x, -1, z), 0)


func set_cell(x: String, z: String, item: String) -> void:
	$Dungeon/Grid.set_cell_item(Vector3i(int(x), 0, int(z)), int(item))


func add_pillar() -> void:
	add(CSGBox3D.new(), add(CSGCombiner3D.new(), $Dungeon, "Pillar", Vector3(0, 1, 0)), "Stone")


func add_camera(title: String, x: String) -> void:
	var camera := add(Camera3D.new(), self, title, Vector3(float(x), 0, 0))
	add(EarfieldListener3D.new(), camera, "Ears")


func call_on(path: String, method: String) -> void:
	get_node(path).call(method)


func shoot() -> void:
	var bullet := add_box($Dungeon, "Bullet", Vector3(50, 1, 0), Vector3.ONE)
	get_tree().process_frame.connect(bullet.translate.bind(Vector3.RIGHT))


func remove(path: String) -> void:
	get_node(path).queue_free()


func ring() -> void:
	Earfield.play("bell", Vector3(0, 0, -2), {"tags": ["placed"], "db": -6})
	Earfield.play("rain")


func hold_note() -> void:
	add(EarfieldEmitter3D.new(), self, "Organ").sound = "organ"


func let_go() -> void:
	$Organ.stop()
	$Organ.position.x = 0.5


func say(line: String) -> void:
	$Tick.queue(line)


func pull_down() -> void:
	$House.queue_free()


func quit() -> void:
	get_tree().quit()
