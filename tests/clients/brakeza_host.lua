-- brakeza_host.lua PORT SCRIPT: calls an object script as Brakeza3D does, 37.5 m from the camera.

-- luacheck: globals this Components onStart onUpdate
local earfield = require("earfield")
local socket = require("socket")

local open = earfield.open
earfield.open = function() return open({port = tonumber(arg[1])}) end

local function object_at(x)
    return {getPosition = function() return {x = x, y = 0, z = 0} end}
end

this = object_at(47.5)
Components = {Camera = function() return {getCamera = function() return object_at(10) end} end}

dofile(arg[2])
onStart()
while true do
    onUpdate()
    socket.sleep(0.016)
end
