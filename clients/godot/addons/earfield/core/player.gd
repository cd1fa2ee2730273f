class_name EarfieldPlayer
extends EarfieldScope
## An emitter or an ambience.

## With the reason of /event/ended, or "lost". Not after [method stop].
signal ended(reason: String)
signal marker_passed(marker: String)

var id: String  # its name on the server
var is_ambience: bool
var repeats: bool = false
var may_move_on: bool = false
var doubts: int = 0  # how often its state has been asked for, with no answer yet
var probe: String  # asked for with a spawn; the answer confirms it, and tells if an emitter loops
var spawn: EarfieldEntry
var sent_at: float = -INF
var is_released: bool = false  # it has been stopped, and still takes values until it is silent
var _client: EarfieldClient


func begin(client: EarfieldClient, kind: String, sound: String, label: String) -> void:
	_client = client
	# No ID is used twice, so that news of an old sound is never taken for a new one's.
	client.serial += 1
	id = "%s-%s-%d" % [EarfieldOsc.plain(label), client.session, client.serial]
	prefix = "/%s/%s/" % [kind, id]
	is_ambience = kind == "ambience"
	probe = "priority" if is_ambience else "loop"
	queue = client.queue
	spawn = _new_entry("spawn")
	spawn.values = [sound]
	client.players[id] = self
	respawn()


func has_ended() -> bool:
	return state == State.ENDED or is_released


func send(key: String, values: Variant = []) -> void:
	if not is_released:
		super(key, values)
		if key in ["next", "queue"]:
			may_move_on = true
			if doubts > 0:
				doubt_end()


func keep(key: String, values: Variant) -> void:
	# Tags replace the ones before, and the lease's must stay among them.
	super(key, " ".join(EarfieldEntry.flatten([_client.tag, values])) if key == "tags" else values)


func move(to: Vector3) -> void:
	if absf(to.x + to.y + to.z) < INF:
		_keep("position", [to.x, to.y, to.z], 0.0)
	else:
		_client.refused.emit(prefix + "position", "NaN and infinity are not values")


## Over [param seconds], or without them through its release curves.
func stop(seconds: float = -1.0) -> void:
	release(seconds)
	change_state(State.ENDED)


## As [method stop], but it can still be moved for as long as its release or its tail sounds.
func release(seconds: float = -1.0) -> void:
	if has_ended():
		return
	is_released = true
	may_move_on = false
	if sent_at > -INF:
		_client.send(prefix + "stop", [seconds] if seconds >= 0 else [])
	change_state(State.ENDED if state == State.WAITING else State.LIVE)


func change_state(to: EarfieldScope.State) -> void:
	_client.unconfirmed += int(to == State.SENT) - int(state == State.SENT)
	state = to
	if state == State.ENDED:
		# Entries refer back to their scope, and counted references free no cycle.
		kept.clear()
		spawn = null
		_client.players.erase(id)


func respawn() -> void:
	doubts = 0
	change_state(State.WAITING)
	enqueue(spawn)


# News of its end may have crossed a `next` or a `queue`, which starts it again.
func doubt_end() -> void:
	doubts += 1
	send("state")


func take_state(answer: String) -> void:
	doubts -= 1
	if doubts == 0 and answer == "stopped":
		finish("finished")


func finish(reason: String) -> void:
	change_state(State.ENDED)
	if not is_released:
		ended.emit(reason)


func pass_marker(marker: String) -> void:
	if not is_released:
		marker_passed.emit(marker)


# A loop comes back. A one-shot's moment has passed.
func revive() -> void:
	if state == State.LIVE and repeats and not is_released:
		respawn()
	elif state == State.LIVE:
		finish("lost")


# A suspect property follows the spawn, and so does a glide, from the value before it.
func take_spawn_values() -> Array:
	var values: Array = spawn.values + ["tags", _client.tag]
	for key: String in kept:
		var entry: EarfieldEntry = kept[key]
		var start: Array = entry.before_glide if entry.seconds > 0 else entry.values
		if entry.is_suspect or entry.seconds > 0:
			enqueue(entry)
		else:
			entry.is_queued = false
		if not entry.is_suspect and start.size() > 0:
			values += [key] + start
	return values
