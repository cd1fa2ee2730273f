class_name EarfieldLevel
extends RefCounted
## Keeps the client's geometry on the server. It goes by TCP, since a lost datagram would be a hole.

signal refused(address: String, text: String)

const CORNERS_PER_MESSAGE: int = 3 * 256
const CORNERS_PER_UPDATE: int = 3 * 1024
const CHECK_SECONDS: float = 0.5
# The server builds a mesh of more corners in the background, which is given this long.
const BUILT_AT_ONCE: int = 3 * 2048
const BUILD_SECONDS: float = 0.5

# Not the session's, so that a run clears away what the last one left when it was killed.
var _stem: String = "/geometry/level.%s." % _game_name()
var _link: EarfieldLink = EarfieldLink.new()
var _geometries: Dictionary = {}  # by prefix, oldest first
var _unsent: Array[EarfieldGeometry] = []
var _retiring: Array[EarfieldGeometry] = []
var _has_overlapped: bool = false  # old and new walls have stood together, on this link
var _built_at: float = -INF
var _queue: Array[EarfieldEntry] = []
var _serial: int = 0
var _boot_id: int = 0
var _checked_at: float = -INF


func add(triangles: PackedVector3Array, label: String) -> EarfieldGeometry:
	var geometry: EarfieldGeometry = EarfieldGeometry.new()
	_serial += 1
	geometry.prefix = "%s%s-%d/" % [_stem, EarfieldOsc.plain(label), _serial]
	geometry.triangles = triangles
	geometry.queue = _queue
	_geometries[geometry.prefix] = geometry
	_unsent.append(geometry)
	return geometry


## Removes it once all that has been added is in place, so that no sound slips through meanwhile.
func retire(geometry: EarfieldGeometry) -> void:
	if geometry.corners_sent < geometry.triangles.size():
		geometry.remove()
	else:
		_retiring.append(geometry)
		_has_overlapped = true


## [param boot_id] is 0 while the server does not answer.
func update(channel: EarfieldChannel, boot_id: int, now: float) -> void:
	if _serial == 0:
		return
	if boot_id != 0 and boot_id != _boot_id:
		_boot_id = boot_id
		_link.close()
	_take_replies()
	if boot_id != 0 and now - _checked_at >= CHECK_SECONDS:
		_checked_at = now
		_check(channel)
	_send_changes()
	if _link.is_open() and _link.is_drained():
		_send_triangles(now)
	if _unsent.is_empty() and now >= _built_at:
		_remove_retiring()
		_send_changes()
	_link.flush()


func close() -> void:
	_link.add(_stem + "*/remove", [])
	_link.flush()
	_link.close()
	for geometry: EarfieldGeometry in _geometries.values():
		geometry.remove()
	_queue.clear()


static func _game_name() -> String:
	var name: String = ProjectSettings.get_setting("application/config/name")
	return EarfieldOsc.plain(name).replace(".", "_")


# Starts afresh without a link. With one, it asks after the oldest geometry, which a reset removes.
func _check(channel: EarfieldChannel) -> void:
	if not _link.is_open():
		_remove_retiring()
		_has_overlapped = false
		_link.open(channel.ip, channel.port)
		_link.add(_stem + "*/remove", [])
		_unsent.assign(_geometries.values())
		for geometry: EarfieldGeometry in _unsent:
			geometry.corners_sent = 0
	for geometry: EarfieldGeometry in _geometries.values():
		if geometry.corners_sent > 0 and _link.is_drained():
			_link.add(geometry.prefix + "enabled", [])
			return


func _remove_retiring() -> void:
	for geometry: EarfieldGeometry in _retiring:
		geometry.remove()
	_retiring.clear()


func _take_replies() -> void:
	var reply: Array = _link.receive()
	while not reply.is_empty():
		if reply.size() == 3 and reply[0] == "/error":
			_take_error(reply[1], reply[2])
		reply = _link.receive()


func _take_error(address: String, text: String) -> void:
	var geometry: EarfieldGeometry = _geometries.get(address.get_base_dir() + "/")
	if geometry == null or geometry.state == EarfieldScope.State.ENDED:
		return
	var is_refused: bool = address.ends_with("/triangles")
	# A level that is too large to stand twice may fit once, so that too starts afresh.
	if text.begins_with('unknown geometry "') or (is_refused and _has_overlapped):
		_link.close()
		return
	if is_refused:
		geometry.remove()
	refused.emit(address, text)


# A geometry's first triangles make it, and until then it can take no keys.
func _send_changes() -> void:
	for entry: EarfieldEntry in _queue:
		var geometry: EarfieldGeometry = entry.scope
		entry.is_queued = false
		if geometry.corners_sent > 0 and _link.is_open():
			_link.add(entry.address, entry.values)
		if geometry.state == EarfieldScope.State.ENDED:
			_geometries.erase(geometry.prefix)
	_queue.clear()


func _send_triangles(now: float) -> void:
	var room: int = CORNERS_PER_UPDATE
	while room > 0 and not _unsent.is_empty():
		var geometry: EarfieldGeometry = _unsent[0]
		var first: int = geometry.corners_sent
		var corners: PackedVector3Array = geometry.triangles.slice(first, first + CORNERS_PER_MESSAGE)
		if corners.is_empty() or geometry.state == EarfieldScope.State.ENDED:
			_unsent.pop_front()
			continue
		_link.add(geometry.prefix + "triangles", EarfieldEntry.flatten(corners))
		geometry.corners_sent += corners.size()
		room -= corners.size()
		if geometry.corners_sent > BUILT_AT_ONCE:
			_built_at = now + BUILD_SECONDS
		if first == 0:
			for entry: EarfieldEntry in geometry.kept.values():
				_link.add(entry.address, entry.values)
