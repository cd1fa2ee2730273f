class_name EarfieldOsc
extends RefCounted
## OSC messages, as bytes and back.

const LABEL_MAX: int = 32
const PLAIN: String = "abcdefghijklmnopqrstuvwxyz0123456789._-"


static func new_buffer() -> StreamPeerBuffer:
	var buffer: StreamPeerBuffer = StreamPeerBuffer.new()
	buffer.big_endian = true
	return buffer


## A label as part of a name in an address.
static func plain(label: String) -> String:
	var part: String = ""
	for letter: String in label.left(LABEL_MAX):
		part += letter if letter.to_lower() in PLAIN else "_"
	return part


static func padded(text: String) -> PackedByteArray:
	var bytes: PackedByteArray = text.to_utf8_buffer()
	return bytes + PackedByteArray([0, 0, 0, 0]).slice(bytes.size() % 4)


## The values are floats and strings.
static func encode(address: String, values: Array) -> PackedByteArray:
	var types: String = ","
	var data: StreamPeerBuffer = new_buffer()
	for value: Variant in values:
		if value is String:
			types += "s"
			data.put_data(padded(value))
		else:
			types += "f"
			data.put_float(value)
	return padded(address) + padded(types) + data.data_array


## The address and then the values, or nothing. The server sends only i, f and s.
static func decode(bytes: PackedByteArray) -> Array:
	var packet: StreamPeerBuffer = new_buffer()
	packet.data_array = bytes
	var message: Array = [_read_text(packet)]
	for type: String in _read_text(packet).substr(1):
		if packet.get_available_bytes() < 4 or not type in "sif":
			return []
		match type:
			"s":
				message.append(_read_text(packet))
			"i":
				message.append(packet.get_32())
			"f":
				message.append(packet.get_float())
	return message


static func _read_text(packet: StreamPeerBuffer) -> String:
	var bytes: PackedByteArray = packet.data_array
	var start: int = packet.get_position()
	var end: int = maxi(bytes.find(0, start), start)
	packet.seek(mini((end + 4) & ~3, bytes.size()))
	return bytes.slice(start, end).get_string_from_utf8()
