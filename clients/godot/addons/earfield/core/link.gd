class_name EarfieldLink
extends RefCounted
## A TCP connection that never waits, for what must arrive whole. Each message follows its length.

var _tcp: StreamPeerTCP = StreamPeerTCP.new()
var _outgoing: StreamPeerBuffer = EarfieldOsc.new_buffer()
var _incoming: StreamPeerBuffer = EarfieldOsc.new_buffer()


func open(ip: String, port: int) -> void:
	close()
	_tcp.connect_to_host(ip, port)


func close() -> void:
	_tcp.disconnect_from_host()
	_outgoing.clear()
	_incoming.clear()


func is_open() -> bool:
	return _tcp.get_status() in [StreamPeerTCP.STATUS_CONNECTING, StreamPeerTCP.STATUS_CONNECTED]


## Whether the socket has taken all that was added.
func is_drained() -> bool:
	return _outgoing.get_size() == 0


func add(address: String, values: Array) -> void:
	var message: PackedByteArray = EarfieldOsc.encode(address, values)
	_outgoing.seek(_outgoing.get_size())
	_outgoing.put_32(message.size())
	_outgoing.put_data(message)


func flush() -> void:
	_tcp.poll()
	if _tcp.get_status() == StreamPeerTCP.STATUS_CONNECTED and not is_drained():
		_tcp.set_no_delay(true)
		var bytes: PackedByteArray = _outgoing.data_array
		_outgoing.data_array = bytes.slice(_tcp.put_partial_data(bytes)[1])


## The next reply's address and then its values, or nothing.
func receive() -> Array:
	if _tcp.get_status() == StreamPeerTCP.STATUS_CONNECTED and _tcp.get_available_bytes() > 0:
		_incoming.data_array += _tcp.get_partial_data(_tcp.get_available_bytes())[1]
	_incoming.seek(0)
	var bytes: PackedByteArray = _incoming.data_array
	var end: int = 4 + (_incoming.get_u32() if bytes.size() >= 4 else 0)
	if bytes.size() < end:
		return []
	_incoming.data_array = bytes.slice(end)
	return EarfieldOsc.decode(bytes.slice(4, end))
