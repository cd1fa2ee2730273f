# A UDP socket that gathers OSC messages into bundles that fit a datagram.
# The core runs on Godot 3 as well as 4, so it uses no name that differs between them.

# A network's datagram stays within one Ethernet frame. Loopback takes more, in fewer calls.
const NETWORK_LIMIT: int = 1400
const LOOPBACK_LIMIT: int = 8192
const HEADER_SIZE: int = 16
const POINT_SIZE: int = 12
const RECEIVE_BUFFER_BYTES: int = 1 << 18
const COMMA: int = 44
const LETTER_F: int = 102
const LETTER_S: int = 115

var _udp: PacketPeerUDP = PacketPeerUDP.new()
var _limit: int = NETWORK_LIMIT
var _bundle: StreamPeerBuffer = _new_buffer()
var _message: StreamPeerBuffer = _new_buffer()
var _text: StreamPeerBuffer = _new_buffer()


func open(host: String, port: int) -> int:
	# The server listens on IPv4 unless told otherwise, so "localhost" should mean that.
	var number: String = host
	if not host.is_valid_ip_address():
		number = IP.resolve_hostname(host, IP.TYPE_IPV4)
	if number == "":
		return ERR_CANT_RESOLVE
	var is_loopback: bool = number.begins_with("127.") or number == "::1"
	_limit = LOOPBACK_LIMIT if is_loopback else NETWORK_LIMIT
	var bind: String = "bind" if _udp.has_method("bind") else "listen"
	var error: int = _udp.call(bind, 0, number if is_loopback else "*", RECEIVE_BUFFER_BYTES)
	# Once connected, it hears the server alone.
	return error if error != OK else _udp.connect_to_host(number, port)


func close() -> void:
	_udp.close()


func add(address: String, values: Array) -> void:
	_encode(address, values)
	_begin_element(_message.get_size())
	_bundle.put_data(_message.data_array)


# A point is most of what a game sends, so what goes before its numbers is kept in its entry.
func add_entry(entry) -> void:
	var values: Array = entry.values
	if not (values.size() == 3 and values[0] is float and values[1] is float and values[2] is float):
		add(entry.address, values)
		return
	if entry.point_head == null:
		_encode(entry.address, values)
		_message.seek(0)
		entry.point_head = _message.get_data(_message.get_size() - POINT_SIZE)[1]
	_begin_element(entry.point_head.size() + POINT_SIZE)
	_bundle.put_data(entry.point_head)
	for value in values:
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
	for i in range(1, types.length()):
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


static func _is_number(value) -> bool:
	return value is float or value is int or value is bool


func _begin_element(size: int) -> void:
	if _bundle.get_size() + 4 + size > _limit:
		flush()
	if _bundle.get_size() == 0:
		_bundle.put_data(_padded("#bundle"))
		_bundle.put_64(1)  # the timetag for "now"
	_bundle.put_32(size)


func _encode(address: String, values: Array) -> void:
	_message.clear()
	_message.put_data(_padded(address))
	_message.put_u8(COMMA)
	for value in values:
		_message.put_u8(LETTER_F if _is_number(value) else LETTER_S)
	for _i in range(4 - (1 + values.size()) % 4):
		_message.put_u8(0)
	for value in values:
		if _is_number(value):
			_message.put_float(float(value))
		else:
			_message.put_data(_padded(str(value)))


# As bytes. String's own method for this has another name in each version.
func _padded(text: String):
	_text.clear()
	_text.put_utf8_string(text)
	_text.put_32(0)
	_text.seek(0)
	return _text.get_data((_text.get_32() + 4) & ~3)[1]


static func _read_text(packet: StreamPeerBuffer) -> String:
	var start: int = packet.get_position()
	var length: int = 0
	while packet.get_available_bytes() > 0 and packet.get_u8() != 0:
		length += 1
	packet.seek(start)
	var text: String = packet.get_utf8_string(length) if length > 0 else ""
	packet.seek(int(min(start + ((length + 4) & ~3), packet.get_size())))
	return text
