-- A game loop round the Lua client. lib.sh describes its orders.

local earfield = require("earfield")
local socket = require("socket")

local unpack = table.unpack or unpack -- luacheck: ignore
local named, names, crowd, frames_to_time, has_quit = {}, {}, {}, 0, false

io.stdout:setvbuf("line")
local client = earfield.open({
    port = tonumber(arg[1]),
    lease = tonumber(arg[2]),
    on_error = function(address, text) print(("error %s %s"):format(address, text)) end,
    on_ended = function(player, why) print(("ended %d %s"):format(names[player] or 0, why)) end,
    on_marker = function(player, name) print(("marker %d %s"):format(names[player], name)) end,
    on_reply = function(address, values) print(("reply %s %s"):format(address, values[1])) end,
})
named[0] = client

local function obey(verb, number, ...)
    if verb == "emitter" or verb == "ambience" then
        named[number] = client[verb](client, ...)
        names[named[number]] = number
    elseif verb == "crowd" then
        for i = 1, number do
            crowd[i] = client:emitter("hum")
            crowd[i]:set("loop", true)
        end
    elseif verb == "time" then
        frames_to_time = number
    elseif verb == "quit" then
        has_quit = true
    else
        named[number][verb](named[number], ...)
    end
end

local function take_orders(path)
    local file = io.open(path)
    if not file then
        return
    end
    for line in file:lines() do
        local words = {}
        for word in line:gmatch("[^\t]+") do
            words[#words + 1] = tonumber(word) or word
        end
        obey(unpack(words))
    end
    file:close()
    os.remove(path)
end

local frame = 0
while not has_quit do
    take_orders(arg[3])
    local began = socket.gettime()
    for i, emitter in ipairs(crowd) do
        emitter:move(i, 0, frame / 100)
    end
    client:update()
    if frames_to_time > 0 then
        print(("cost %.0f"):format((socket.gettime() - began) * 1e6))
    end
    frame, frames_to_time = frame + 1, frames_to_time - 1
    socket.sleep(0.016)
end
client:close()
