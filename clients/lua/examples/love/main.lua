-- A fire that follows the mouse, and a bell on each click:  love clients/lua/examples/love [PORT]

local earfield = require("earfield")

local PIXELS_PER_METRE = 50
local audio, fire

-- The window is the ground from above, with the listener in the middle, facing up.
local function on_ground(x, y)
    local width, height = love.graphics.getDimensions()
    return (x - width / 2) / PIXELS_PER_METRE, 0, (y - height / 2) / PIXELS_PER_METRE
end

function love.load(arguments)
    audio = earfield.open({port = tonumber(arguments[1])})
    fire = audio:emitter("fire")
    fire:set("loop", true)
end

function love.update()
    fire:move(on_ground(love.mouse.getPosition()))
    audio:update()
end

function love.mousepressed(x, y)
    audio:send("/play", "bell", on_ground(x, y))
end

function love.draw()
    local width, height = love.graphics.getDimensions()
    love.graphics.circle("line", width / 2, height / 2, 12)
    love.graphics.circle("fill", love.mouse.getX(), love.mouse.getY(), 6)
    love.graphics.print(audio:is_connected() and "Move and click" or "Waiting for earfield", 10, 10)
end

function love.quit()
    audio:close()
end
