-- The properties under one prefix: an emitter's, an ambience's, or with "" the whole server's.

---@class earfield.Entry a message that waits, or a property that is kept to be sent again
---@field scope earfield.Scope
---@field address string
---@field values earfield.Value[]
---@field is_kept boolean?
---@field is_queued boolean?
---@field is_suspect boolean? it has been refused, so it no longer shares a bundle
---@field seconds number? of a glide that has yet to be sent
---@field before_glide earfield.Value[]?
---@field bundled_at number?
---@field point_head string?

---@class earfield.Scope
---@field prefix string
---@field state "waiting"|"sent"|"live"|"ended"
---@field kept table<string, earfield.Entry>
---@field queue earfield.Entry[] the client's, in the order of the changes
local Scope = {}
Scope.__index = Scope

local function are_equal(a, b)
    -- LuaJIT compiles a caller's loop poorly round a short one, so points are spared it.
    if #a ~= #b or a[1] ~= b[1] or a[2] ~= b[2] or a[3] ~= b[3] then
        return false
    end
    for i = 4, #a do
        if a[i] ~= b[i] then
            return false
        end
    end
    return true
end

---@param entry earfield.Entry
function Scope:enqueue(entry)
    if not entry.is_queued and self.state ~= "ended" then
        entry.is_queued = true
        self.queue[#self.queue + 1] = entry
    end
end

---@param key string
---@param values earfield.Value[]
---@param seconds number?
function Scope:keep(key, values, seconds)
    local entry = self.kept[key]
    if not entry then
        entry = {scope = self, address = self.prefix .. key, values = {}, is_kept = true}
        self.kept[key] = entry
    elseif are_equal(entry.values, values) then
        return
    end
    if seconds and not entry.seconds then
        entry.before_glide = entry.values
    end
    entry.values, entry.seconds = values, seconds
    self:enqueue(entry)
end

---Any message, once.
---@param key string
---@param ... earfield.Value
function Scope:send(key, ...)
    self:enqueue({scope = self, address = self.prefix .. key, values = {...}})
end

---A property that is sent if it has changed, and again if the server restarts.
---@param key string
---@param ... earfield.Value
function Scope:set(key, ...)
    self:keep(key, {...})
end

---@param key string
---@param value number
---@param seconds number
function Scope:glide(key, value, seconds)
    self:keep(key, {value}, seconds)
end

return Scope
