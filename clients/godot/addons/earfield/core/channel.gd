class_name EarfieldChannel
extends RefCounted
## A UDP socket that gathers OSC messages into bundles that fit a datagram.

# A network's datagram stays within one Ethernet frame. Loopback takes more, in fewer calls.
const NETWORK_LIMIT: int = 1400
const LOOPBACK_LIMIT: int = 8192
const HEADER_SIZE: int = 16
const POINT_SIZE: int = 12
const RECEIVE_BUFFER_BYTES: int = 1 << 18

var ip: String  # the server's
var port: int

var _udp: PacketPeerUDP = PacketPeerUDP.new()
var _limit: int = NETWORK_LIMIT
var _bundle: StreamPeerBuffer = EarfieldOsc.new_buffer()


func open(host: String, server_port: int) -> Error:
	port = server_port
	# The server listens on IPv4 unless told otherwise, so "localhost" should mean that.
	ip = host if host.is_valid_ip_address() else IP.resolve_hostname(host, IP.TYPE_IPV4)
	if ip == "":
		return ERR_CANT_RESOLVE
	var is_loopback: bool = ip.begins_with("127.") or ip == "::1"
	_limit = LOOPBACK_LIMIT if is_loopback else NETWORK_LIMIT
	var error: Error = _udp.bind(0, ip if is_loopback else "*", RECEIVE_BUFFER_BYTES)
	# Once connected, it hears the server alone.
	return error if error != OK else _udp.connect_to_host(ip, port)


func close() -> void:
	_udp.close()


func add(address: String, values: Array) -> void:
	var message: PackedByteArray = EarfieldOsc.encode(address, values)
	_begin_element(message.size())
	_bundle.put_data(message)


# A point is most of what a game sends, so what goes before its numbers is kept in its entry.
func add_entry(entry: EarfieldEntry) -> void:
	var values: Array = entry.values
	if not (values.size() == 3 and values[0] is float and values[1] is float and values[2] is float):
		add(entry.address, values)
		return
	if entry.point_head.is_empty():
		entry.point_head = EarfieldOsc.encode(entry.address, values).slice(0, -POINT_SIZE)
	_begin_element(entry.point_head.size() + POINT_SIZE)
	_bundle.put_data(entry.point_head)
	for value: float in values:
		_bundle.put_float(value)


func flush() -> void:
	if _bundle.get_size() > HEADER_SIZE:
		_udp.put_packet(_bundle.data_array)
	_bundle.clear()


# The next reply's address and then its values, or nothing.
func receive() -> Array:
	return EarfieldOsc.decode(_udp.get_packet()) if _udp.get_available_packet_count() > 0 else []


func _begin_element(size: int) -> void:
	if _bundle.get_size() + 4 + size > _limit:
		flush()
	if _bundle.get_size() == 0:
		_bundle.put_data(EarfieldOsc.padded("#bundle"))
		_bundle.put_64(1)  # the timetag for "now"
	_bundle.put_32(size)
