# The properties under one prefix: an emitter's, an ambience's, or with "" the whole server's.

enum State { WAITING, SENT, LIVE, ENDED }


# A message that waits, or a property that is kept so that it can be sent again.
class Entry:
	var scope
	var address: String
	var values: Array = []
	var is_kept: bool = true
	var is_queued: bool = false
	var is_suspect: bool = false  # it has been refused, so it no longer shares a bundle
	var seconds: float = 0.0  # of a glide that has yet to be sent
	var before_glide: Array = []
	var bundled_at: float = -INF
	var point_head = null


var prefix: String = ""
var state: int = State.LIVE
var kept: Dictionary = {}
var queue: Array = []  # the client's, in the order of the changes


# Sends any message, once.
func send(key: String, values: Array = []) -> void:
	var entry: Entry = _new_entry(key)
	entry.values = values.duplicate()
	entry.is_kept = false
	enqueue(entry)


# Sends a property if it has changed, and again after a restart.
func keep(key: String, values: Array) -> void:
	_keep(key, values.duplicate(), 0.0)


# As keep, but it takes this long to get there.
func glide(key: String, value: float, seconds: float) -> void:
	_keep(key, [value], seconds)


func enqueue(entry: Entry) -> void:
	if not entry.is_queued and state != State.ENDED:
		entry.is_queued = true
		queue.append(entry)


func _new_entry(key: String) -> Entry:
	var entry: Entry = Entry.new()
	entry.scope = self
	entry.address = prefix + key
	return entry


func _keep(key: String, values: Array, seconds: float) -> void:
	if state == State.ENDED:
		return
	var entry: Entry = kept.get(key)
	if entry == null:
		entry = _new_entry(key)
		kept[key] = entry
	elif entry.values == values:
		return
	if seconds > 0 and entry.seconds <= 0:
		entry.before_glide = entry.values
	entry.values = values
	entry.seconds = seconds
	enqueue(entry)
