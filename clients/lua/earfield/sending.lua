-- What goes out, and in whose company. A bundle applies whole or not at all, so only changes to
-- properties that have never been refused share one.

local sending = {}

-- More spawns than this at once, or their answers, could overflow a socket's buffer.
local UNCONFIRMED_MAX = 128
-- How long after a bundle its refusal may still come.
local REFUSAL_SECONDS = 2
local EVENTS = "/event/{ended,marker}"

function sending.heartbeat(client)
    local channel = client.channel
    channel:add("/tag/" .. client.tag .. "/lease", {client.lease})
    channel:add("/status/boot_id", {})
    channel:flush()
    -- Apart, since a server with too many subscribers refuses it.
    channel:add("/server/subscribe", {EVENTS, 2 * client.lease})
    channel:flush()
    client.beat_at, client.beats = client.now, client.beats + 1
end

-- So that a restart brings back the sound that `next` or `queue` has led to.
function sending.ask_after_sounds(client)
    for _, player in pairs(client.players) do
        if player.may_move_on and player.state == "live" then
            client.channel:add(player.prefix .. "sound", {})
            client.channel:add(player.prefix .. player.probe, {})
        end
    end
    client.channel:flush()
end

function sending.farewell(client)
    client.channel:add("/tag/" .. client.tag .. "/stop", {})
    client.channel:add("/tag/" .. client.tag .. "/lease", {0})
    client.channel:add("/server/subscribe", {EVENTS, 0})
    client.channel:flush()
end

local function send_spawn(client, player)
    client.channel:flush()
    client.channel:add(player.spawn.address, player:take_spawn_values())
    client.channel:add(player.prefix .. player.probe, {})
    client.channel:flush()
    player:set_state("sent")
    player.sent_at = client.now
end

local function send_entry(client, entry)
    local channel, scope = client.channel, entry.scope
    if entry.is_kept and not entry.is_suspect and not entry.seconds then
        channel:add_entry(entry)
        entry.bundled_at = client.now
    else
        local glide = entry.seconds and {entry.values[1], entry.seconds}
        channel:flush()
        channel:add(entry.address, glide or entry.values)
        channel:flush()
        entry.seconds, entry.bundled_at = nil, nil
    end
    if scope.probe and entry == scope.kept[scope.probe] then
        channel:add(entry.address, {})
    end
end

local function must_wait(client, entry)
    if entry == entry.scope.spawn then
        return client.unconfirmed >= UNCONFIRMED_MAX
    end
    return entry.scope.state ~= "live"
end

local function send_or_hold(client, entry, held)
    entry.is_queued = false
    if must_wait(client, entry) then
        if entry.is_kept or client.now - client.heard_at <= client.lease then
            held[#held + 1] = entry
        end
    elseif entry == entry.scope.spawn then
        send_spawn(client, entry.scope)
    else
        send_entry(client, entry)
    end
end

function sending.queue(client)
    local queue, held = client.queue, {}
    for _, entry in ipairs(queue) do
        if entry.is_queued and entry.scope.state ~= "ended" then
            send_or_hold(client, entry, held)
        end
    end
    client.channel:flush()
    for i = #queue, 1, -1 do
        queue[i] = nil
    end
    for _, entry in ipairs(held) do
        entry.scope:enqueue(entry)
    end
end

local function requeue_recent_of(scope, now)
    for _, entry in pairs(scope.kept) do
        local is_recent = entry.bundled_at and now - entry.bundled_at < REFUSAL_SECONDS
        if is_recent and not entry.is_suspect then
            scope:enqueue(entry)
        end
    end
end

function sending.requeue_recent(client)
    requeue_recent_of(client, client.now)
    for _, player in pairs(client.players) do
        requeue_recent_of(player, client.now)
    end
end

return sending
