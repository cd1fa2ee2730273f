-- A UDP socket that never waits, and gathers messages into bundles that fit a datagram.

local socket = require("socket")
local osc = require((...):gsub("channel$", "osc") .. "")

-- A network's datagram stays within one Ethernet frame. Loopback takes more, in fewer calls.
local NETWORK_LIMIT, LOOPBACK_LIMIT = 1400, 8192
local BUNDLE_FOR_NOW = "#bundle\0" .. osc.word(0) .. osc.word(1)

---@class earfield.Channel
local Channel = {}
Channel.__index = Channel

---@param host string
---@param port integer
---@return earfield.Channel
function Channel.open(host, port)
    local udp = assert(host:find(":", 1, true) and socket.udp6() or socket.udp4())
    udp:settimeout(0)
    assert(udp:setpeername(host, port))
    local peer = udp:getpeername()
    local limit = (peer:find("^127%.") or peer == "::1") and LOOPBACK_LIMIT or NETWORK_LIMIT
    return setmetatable({udp = udp, limit = limit, parts = {}, size = #BUNDLE_FOR_NOW}, Channel)
end

---@param address string
---@param values earfield.Value[]
function Channel:add(address, values)
    local message = osc.encode(address, values)
    self:add_element(osc.word(#message) .. message)
end

---@param entry earfield.Entry
function Channel:add_entry(entry)
    local values = entry.values
    if #values == 3 and type(values[1]) == "number" and type(values[2]) == "number"
        and type(values[3]) == "number" then
        entry.point_head = entry.point_head or osc.point_head(entry.address)
        self:add_element(osc.point(entry.point_head, values))
    else
        self:add(entry.address, values)
    end
end

---@param element string
function Channel:add_element(element)
    if self.size + #element > self.limit then
        self:flush()
    end
    self.parts[#self.parts + 1] = element
    self.size = self.size + #element
end

function Channel:flush()
    if self.parts[1] then
        self.udp:send(BUNDLE_FOR_NOW .. table.concat(self.parts))
        self.parts, self.size = {}, #BUNDLE_FOR_NOW
    end
end

---@return string? address, earfield.Value[]? values
function Channel:receive()
    return osc.decode(self.udp:receive() or "")
end

function Channel:close()
    self.udp:close()
end

return Channel
