-- An object script for Brakeza3D: the object sounds like a tavern, heard from the camera.

local earfield = require("earfield")

local audio, tavern

function onStart()
    audio = earfield.open()
    tavern = audio:emitter("crowd", "tavern")
    tavern:set("loop", true)
    tavern:set("rolloff", "linear")
    tavern:set("min_distance", 15) -- Brakeza's inner and outer radii
    tavern:set("max_distance", 60)
end

function onUpdate()
    local here, ears = this:getPosition(), Components:Camera():getCamera():getPosition()
    audio:set("/listener/position", ears.x, ears.y, ears.z)
    tavern:move(here.x, here.y, here.z)
    audio:update()
end

function onEnd()
    audio:close()
end
