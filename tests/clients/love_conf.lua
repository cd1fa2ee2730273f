-- Runs the LÖVE example without a window, with the mouse 100 pixels right of centre and 50 above.

-- luacheck: globals love
function love.conf(config)
    for _, name in ipairs({"window", "graphics", "mouse", "audio", "sound", "joystick"}) do
        config.modules[name] = false
    end
    love.mouse = {getPosition = function() return 500, 250 end}
    love.graphics = {
        getDimensions = function() return 800, 600 end,
        isActive = function() return false end,
    }
end
