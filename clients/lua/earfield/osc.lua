-- OSC messages as strings, for Lua 5.1 to 5.4 and LuaJIT.

local osc = {}

-- luacheck: read globals string.pack math.frexp
local floor, char = math.floor, string.char

---@param n integer from 0 to 2^32 - 1
---@return string
function osc.word(n)
    return char(floor(n / 0x1000000), floor(n / 0x10000) % 256, floor(n / 256) % 256, n % 256)
end

local function float_by_arithmetic(x)
    if x ~= x then
        return osc.word(0x7fc00000)
    end
    local sign, size = x < 0 and 0x80000000 or 0, math.abs(x)
    if size < 2 ^ -126 or size >= 2 ^ 128 then
        return osc.word(sign + (size < 1 and 0 or 0x7f800000))
    end
    local fraction, exponent = math.frexp(size)
    -- A fraction that rounds up carries into the exponent, as it should.
    return osc.word(sign + (exponent + 125) * 0x800000 + floor(fraction * 0x1000000 + 0.5))
end

local function choose_float_writer()
    local has_ffi, ffi = pcall(require, "ffi")
    if has_ffi then
        local cell = ffi.new("union { float real; uint32_t bits; }")
        return function(x)
            cell.real = x
            return osc.word(cell.bits)
        end
    end
    return string.pack and function(x) return string.pack(">f", x) end or float_by_arithmetic
end

local float = choose_float_writer()

local function padded(text)
    return text .. ("\0"):rep(4 - #text % 4)
end

---@alias earfield.Value number|string|boolean

---@param address string
---@param values earfield.Value[]
---@return string
function osc.encode(address, values)
    local types, data = ",", ""
    for _, value in ipairs(values) do
        if type(value) == "number" then
            types, data = types .. "f", data .. float(value)
        elseif type(value) == "boolean" then
            types = types .. (value and "T" or "F")
        else
            types, data = types .. "s", data .. padded(tostring(value))
        end
    end
    return padded(address) .. padded(types) .. data
end

---A point is most of what a game sends, so what goes before its numbers is worth keeping.
---@param address string
---@return string head of a bundle's element
function osc.point_head(address)
    local message = osc.encode(address, {0, 0, 0})
    return osc.word(#message) .. message:sub(1, -13)
end

---@param head string
---@param point number[]
---@return string element
function osc.point(head, point)
    return head .. float(point[1]) .. float(point[2]) .. float(point[3])
end

local function read_text(bytes, at)
    local last = bytes:find("\0", at, true)
    if last then
        return bytes:sub(at, last - 1), last + 4 - (last - 1) % 4
    end
end

local function read_number(bytes, at, kind)
    local a, b, c, d = bytes:byte(at, at + 3)
    if not d then
        return nil
    end
    local bits = ((a * 256 + b) * 256 + c) * 256 + d
    if kind == "i" then
        return a < 128 and bits or bits - 0x100000000, at + 4
    end
    local exponent = floor(bits / 0x800000) % 256
    local size = exponent > 0 and (1 + bits % 0x800000 / 0x800000) * 2 ^ (exponent - 127) or 0
    return a < 128 and size or -size, at + 4
end

local readers = {s = read_text, i = read_number, f = read_number}

---The server sends only i, f and s, and no bundles. Anything else gives nil.
---@param bytes string
---@return string? address, earfield.Value[]? values
function osc.decode(bytes)
    local address, at = read_text(bytes, 1)
    local types, values = nil, {}
    if address then
        types, at = read_text(bytes, at)
    end
    for kind in (types or ",?"):sub(2):gmatch(".") do
        local value
        if readers[kind] then
            value, at = readers[kind](bytes, at, kind)
        end
        if not value then
            return nil
        end
        values[#values + 1] = value
    end
    return address, values
end

return osc
