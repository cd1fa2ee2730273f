-- What the server says, and what follows from it.

local replies = {}

-- So that a flood cannot hold up the frame.
local REPLIES_PER_UPDATE = 1024

local function revive_all(client)
    -- A copy, since on_ended may start new ones.
    local players = {}
    for _, player in pairs(client.players) do
        players[#players + 1] = player
    end
    for _, player in ipairs(players) do
        player:revive()
    end
end

local function take_boot_id(client, boot_id)
    -- A server that answers the first heartbeat has missed nothing.
    local is_new = boot_id ~= client.boot_id and client.beats > 1
    local has_lapsed = client.now - client.heard_at > client.lease - client.HEARTBEAT_SECONDS
    client.boot_id, client.heard_at = boot_id, client.now
    for _, entry in pairs(is_new and client.kept or {}) do
        client:enqueue(entry)
    end
    if is_new or has_lapsed then
        revive_all(client)
    end
end

local function take_end(player, reason)
    if player and reason == "expired" then
        player:revive()
    elseif player and reason == "finished" and player.may_move_on then
        player:doubt_end()
    elseif player then
        player:finish(reason)
    end
end

local function split(client, address)
    local id, key = address:match("^/%a+/([^/]+)/(.*)")
    return client.players[id], key
end

local function take_error(client, address, text)
    local player, key = split(client, address)
    local is_unknown = text:find('^unknown emitter "') or text:find('^unknown ambience "')
    if is_unknown and address:find(client.session, 1, true) then
        client.has_lost_bundle = true
        return player and player:revive()
    end
    local entry = player and player.kept[key] or client.kept[address]
    if entry and not entry.is_suspect then
        entry.is_suspect, client.has_lost_bundle = true, true
    end
    client.on_error(address, text)
    if player and player.state == "sent" and (key == "spawn" or key == player.probe) then
        player:finish("failed")
    end
end

local function take_reply(client, address, values)
    local player, key = split(client, address)
    if address == "/error" then
        take_error(client, tostring(values[1]), tostring(values[2]))
    elseif address == "/event/ended" then
        take_end(client.players[values[1]], values[2])
    elseif address == "/event/marker" and client.players[values[1]] then
        client.on_marker(client.players[values[1]], values[2])
    elseif address == "/status/boot_id" then
        take_boot_id(client, values[1])
    elseif player and player.may_move_on and key == "sound" then
        player.spawn.values = values
    elseif player and player.doubts > 0 and key == "state" then
        player:take_state(values[1])
    elseif player and key == player.probe then
        player.repeats = player.is_ambience or values[1] ~= 0
        player:set_state(player.state == "sent" and "live" or player.state)
    else
        client.on_reply(address, values)
    end
end

function replies.take(client)
    for _ = 1, REPLIES_PER_UPDATE do
        local address, values = client.channel:receive()
        if not address then
            return
        end
        take_reply(client, address, values)
    end
end

return replies
