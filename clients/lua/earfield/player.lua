-- An emitter or an ambience.

local Scope = require((...):gsub("player$", "scope") .. "")

---@class earfield.Player: earfield.Scope
---@field id string its name on the server
local Player = setmetatable({}, Scope)
Player.__index = Player

local LABEL_MAX = 32

---@param client earfield.Client
---@param kind "emitter"|"ambience"
---@param sound string
---@param label string
---@return earfield.Player
function Player.new(client, kind, sound, label)
    -- No ID is used twice, so that news of an old sound is never taken for a new one's.
    client.serial = client.serial + 1
    local name = label:sub(1, LABEL_MAX):gsub("[^A-Za-z0-9._-]", "_")
    local id = ("%s-%s-%d"):format(name, client.session, client.serial)
    local self = setmetatable({
        client = client, queue = client.queue, kept = {}, state = "waiting",
        doubts = 0, -- how often its state has been asked for, with no answer yet
        id = id, prefix = ("/%s/%s/"):format(kind, id), is_ambience = kind == "ambience",
        -- Asked for with a spawn. The answer confirms it, and tells if an emitter loops.
        probe = kind == "ambience" and "priority" or "loop",
    }, Player)
    self.spawn = {scope = self, address = self.prefix .. "spawn", values = {sound}, is_kept = true}
    client.players[id] = self
    self:enqueue(self.spawn)
    return self
end

---@param key string
---@param ... earfield.Value
function Player:set(key, ...)
    -- Tags replace the ones before, and the lease's must stay among them.
    self:keep(key, key == "tags" and {table.concat({self.client.tag, ...}, " ")} or {...})
end

---@param key string
---@param ... earfield.Value
function Player:send(key, ...)
    Scope.send(self, key, ...)
    if key == "next" or key == "queue" then
        self.may_move_on = true
        if self.doubts > 0 then
            self:doubt_end()
        end
    end
end

---@param x number
---@param y number
---@param z number?
function Player:move(x, y, z)
    if math.abs(x + y + (z or 0)) < math.huge then
        self:keep("position", {x, y, z or 0})
    else
        self.client.on_error(self.prefix .. "position", "NaN and infinity are not values")
    end
end

---@param seconds number? without it, through its release curves
function Player:stop(seconds)
    if self.sent_at and self.state ~= "ended" then
        self.client:send(self.prefix .. "stop", seconds)
    end
    self:set_state("ended")
end

function Player:set_state(state)
    local client = self.client
    client.unconfirmed = client.unconfirmed + (state == "sent" and 1 or 0)
        - (self.state == "sent" and 1 or 0)
    self.state = state
    client.players[self.id] = state ~= "ended" and self or nil
end

function Player:respawn()
    self.doubts = 0
    self:set_state("waiting")
    self:enqueue(self.spawn)
end

-- News of its end may have crossed a `next` or a `queue`, which starts it again.
function Player:doubt_end()
    self.doubts = self.doubts + 1
    self:send("state")
end

function Player:take_state(answer)
    self.doubts = self.doubts - 1
    if self.doubts == 0 and answer == "stopped" then
        self:finish("finished")
    end
end

function Player:finish(reason)
    self:set_state("ended")
    self.client.on_ended(self, reason)
end

-- A loop comes back. A one-shot's moment has passed.
function Player:revive()
    if self.state == "live" and self.repeats then
        self:respawn()
    elseif self.state == "live" then
        self:finish("lost")
    end
end

-- A suspect property follows the spawn, and so does a glide, from the value before it.
function Player:take_spawn_values()
    local values = {self.spawn.values[1], "tags", self.client.tag}
    for key, entry in pairs(self.kept) do
        local start = entry.seconds and entry.before_glide or entry.values
        if entry.is_suspect or entry.seconds then
            self:enqueue(entry)
        else
            entry.is_queued = false
        end
        if not entry.is_suspect and #start > 0 then
            values[#values + 1] = key
            for _, value in ipairs(start) do
                values[#values + 1] = value
            end
        end
    end
    return values
end

return Player
