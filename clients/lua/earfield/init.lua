-- A game's side of an earfield server. Say how things are as often as you like, and call update
-- once a frame. It sends what has changed, and everything again if the server has restarted.

local here = (...):gsub("%.init$", "")
local socket = require("socket")
local Channel = require(here .. ".channel")
local Player = require(here .. ".player")
local Scope = require(here .. ".scope")
local replies = require(here .. ".replies")
local sending = require(here .. ".sending")

-- A spawn is sent again if the server has answered a heartbeat this much later, and not it.
local RETRY_SECONDS = 1

---@class earfield.Client: earfield.Scope
local Client = setmetatable({HEARTBEAT_SECONDS = 0.25}, Scope)
Client.__index = Client

local function ignore() end

local function print_error(address, text)
    print(("earfield: %s: %s"):format(address, text))
end

-- Leaves math.random alone, since a game may rely on its sequence.
local function make_session(channel)
    local _, port = channel.udp:getsockname()
    return ("%04x%04x"):format(tonumber(port), math.floor(socket.gettime() * 1e4 % 0x10000))
end

---@class earfield.Options
---@field host string? 127.0.0.1
---@field port integer? 7733
---@field lease number? the sounds stop after this long without an update: 5 s, and at least 1
---@field on_error fun(address: string, text: string)? by default it prints
---@field on_ended fun(player: earfield.Player, reason: string)?
---@field on_marker fun(player: earfield.Player, name: string)?
---@field on_reply fun(address: string, values: earfield.Value[])?

---The server need not be running yet.
---@param options earfield.Options?
---@return earfield.Client
local function open(options)
    options = options or {}
    local channel = Channel.open(options.host or "127.0.0.1", options.port or 7733)
    local session, now = make_session(channel), socket.gettime()
    return setmetatable({
        channel = channel, session = session, tag = "client-" .. session,
        lease = math.max(options.lease or 5, 1),
        on_error = options.on_error or print_error,
        on_ended = options.on_ended or ignore,
        on_marker = options.on_marker or ignore,
        on_reply = options.on_reply or ignore,
        prefix = "", state = "live", kept = {}, queue = {}, players = {},
        serial = 0, unconfirmed = 0, beats = 0,
        wall_time = now, now = 0, heard_at = 0, beat_at = -math.huge,
    }, Client)
end

---It starts at the next update, with the properties given by then.
---@param sound string
---@param label string? begins the name that the server shows
---@return earfield.Player
function Client:emitter(sound, label)
    return Player.new(self, "emitter", sound, label or sound)
end

---@param sound string
---@param label string?
---@return earfield.Player
function Client:ambience(sound, label)
    return Player.new(self, "ambience", sound, label or sound)
end

---@return boolean
function Client:is_connected()
    return self.boot_id ~= nil and self.now - self.heard_at < self.lease
end

local function retry_spawns(client)
    for _, player in pairs(client.players) do
        if player.state == "sent" and client.heard_at - player.sent_at > RETRY_SECONDS then
            player:respawn()
        end
    end
end

function Client:update()
    -- LuaSocket has only the wall clock, which may be set back.
    local wall_time = socket.gettime()
    self.now, self.wall_time = self.now + math.max(wall_time - self.wall_time, 0), wall_time
    replies.take(self)
    if self.has_lost_bundle then
        self.has_lost_bundle = false
        sending.requeue_recent(self)
    end
    if self.now - self.beat_at >= self.HEARTBEAT_SECONDS then
        sending.heartbeat(self)
        sending.ask_after_sounds(self)
        retry_spawns(self)
    end
    sending.queue(self)
end

---Sends what is waiting, and stops the client's emitters and ambiences.
function Client:close()
    for _, player in pairs(self.players) do
        player:set_state("ended")
    end
    sending.queue(self)
    sending.farewell(self)
    self.channel:close()
end

return {open = open}
