class_name EarfieldChannel
extends RefCounted
## A UDP socket that gathers OSC messages into bundles that fit a datagram.

# A network's datagram stays within one Ethernet frame. Loopback takes more, in fewer calls.
const NETWORK_LIMIT: int = 1400
const LOOPBACK_LIMIT: int = 8192
const HEADER_SIZE: int = 16
const POINT_SIZE: int = 12
const RECEIVE_BUFFER_BYTES: int = 1 << 18

var _udp: PacketPeerUDP = PacketPeerUDP.new()
var _limit: int = NETWORK_LIMIT
var _bundle: StreamPeerBuffer = _new_buffer()
var _message: StreamPeerBuffer = _new_buffer()


func open(host: String, port: int) -> Error:
	# The server listens on IPv4 unless told otherwise, so "localhost" should mean that.
	var number: String = host
	if not host.is_valid_ip_address():
		number = IP.resolve_hostname(host, IP.TYPE_IPV4)
	if number == "":
		return ERR_CANT_RESOLVE
	var is_loopback: bool = number.begins_with("127.") or number == "::1"
	_limit = LOOPBACK_LIMIT if is_loopback else NETWORK_LIMIT
	var error: Error = _udp.bind(0, number if is_loopback else "*", RECEIVE_BUFFER_BYTES)
	# Once connected, it hears the server alone.
	return error if error != OK else _udp.connect_to_host(number, port)


func close() -> void:
	_udp.close()


func add(address: String, values: Array) -> void:
	var message: PackedByteArray = _encode(address, values)
	_begin_element(message.size())
	_bundle.put_data(message)


# A point is most of what a game sends, so what goes before its numbers is kept in its entry.
func add_entry(entry: EarfieldEntry) -> void:
	var values: Array = entry.values
	if not (values.size() == 3 and values[0] is float and values[1] is float and values[2] is float):
		add(entry.address, values)
		return
	if entry.point_head.is_empty():
		entry.point_head = _encode(entry.address, values).slice(0, -POINT_SIZE)
	_begin_element(entry.point_head.size() + POINT_SIZE)
	_bundle.put_data(entry.point_head)
	for value: float in values:
		_bundle.put_float(value)


func flush() -> void:
	if _bundle.get_size() > HEADER_SIZE:
		_udp.put_packet(_bundle.data_array)
	_bundle.clear()


# The next reply's address and then its values, or nothing. The server sends only i, f and s.
func receive() -> Array:
	if _udp.get_available_packet_count() <= 0:
		return []
	var packet: StreamPeerBuffer = _new_buffer()
	packet.data_array = _udp.get_packet()
	var reply: Array = [_read_text(packet)]
	var types: String = _read_text(packet)
	for i: int in range(1, types.length()):
		if packet.get_available_bytes() < 4 or not types[i] in "sif":
			return []
		match types[i]:
			"s":
				reply.append(_read_text(packet))
			"i":
				reply.append(packet.get_32())
			"f":
				reply.append(packet.get_float())
	return reply


static func _new_buffer() -> StreamPeerBuffer:
	var buffer: StreamPeerBuffer = StreamPeerBuffer.new()
	buffer.big_endian = true
	return buffer


func _begin_element(size: int) -> void:
	if _bundle.get_size() + 4 + size > _limit:
		flush()
	if _bundle.get_size() == 0:
		_bundle.put_data(_padded("#bundle"))
		_bundle.put_64(1)  # the timetag for "now"
	_bundle.put_32(size)


func _encode(address: String, values: Array) -> PackedByteArray:
	var types: String = ","
	_message.clear()
	for value: Variant in values:
		if value is String:
			types += "s"
			_message.put_data(_padded(value))
		else:
			types += "f"
			_message.put_float(value)
	return _padded(address) + _padded(types) + _message.data_array


static func _padded(text: String) -> PackedByteArray:
	var bytes: PackedByteArray = text.to_utf8_buffer()
	return bytes + PackedByteArray([0, 0, 0, 0]).slice(bytes.size() % 4)


static func _read_text(packet: StreamPeerBuffer) -> String:
	var bytes: PackedByteArray = packet.data_array
	var start: int = packet.get_position()
	var end: int = maxi(bytes.find(0, start), start)
	packet.seek(mini((end + 4) & ~3, bytes.size()))
	return bytes.slice(start, end).get_string_from_utf8()
