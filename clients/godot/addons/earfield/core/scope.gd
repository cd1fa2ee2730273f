class_name EarfieldScope
extends RefCounted
## The properties under one prefix: an emitter's, an ambience's, or with "" the whole server's.
##
## Values are numbers, booleans, strings and vectors, alone or in any kind of array.

enum State { WAITING, SENT, LIVE, ENDED }

var prefix: String = ""
var state: EarfieldScope.State = State.LIVE
var kept: Dictionary = {}
var queue: Array[EarfieldEntry] = []  # the client's, in the order of the changes


## Sends any message, once.
func send(key: String, values: Variant = []) -> void:
	var entry: EarfieldEntry = _new_entry(key)
	entry.values = EarfieldEntry.flatten(values)
	entry.is_kept = false
	enqueue(entry)


## Sends a property if it has changed, and again after a restart.
func keep(key: String, values: Variant) -> void:
	_keep(key, EarfieldEntry.flatten(values), 0.0)


## As keep, but it takes this long to get there.
func glide(key: String, value: float, seconds: float) -> void:
	_keep(key, [value], seconds)


func enqueue(entry: EarfieldEntry) -> void:
	if not entry.is_queued and state != State.ENDED:
		entry.is_queued = true
		queue.append(entry)


func _new_entry(key: String) -> EarfieldEntry:
	var entry: EarfieldEntry = EarfieldEntry.new()
	entry.scope = self
	entry.address = prefix + key
	return entry


func _keep(key: String, values: Array, seconds: float) -> void:
	if state == State.ENDED:
		return
	var entry: EarfieldEntry = kept.get(key)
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
