using System;
using System.Collections.Generic;

namespace Earfield
{
    // What the server says, and what follows from it.
    public sealed partial class Client
    {
        // So that a flood cannot hold up the frame.
        const int RepliesPerUpdate = 1024;

        void TakeReplies()
        {
            for (int i = 0; i < RepliesPerUpdate; i++)
            {
                Value[] values = channel.Receive(out string address);
                if (values == null)
                    return;
                TakeReply(address, values);
            }
        }

        void TakeReply(string address, Value[] values)
        {
            Player player = Split(address, out string key);
            if (address == "/error" && values.Length == 2)
                TakeError(values[0].ToString(), values[1].ToString());
            else if (address == "/event/ended" && values.Length == 2)
                TakeEnd(PlayerNamed(values[0].ToString()), values[1].ToString());
            else if (address == "/event/marker" && values.Length == 2 && Players.ContainsKey(values[0].ToString()))
                Players[values[0].ToString()].Pass(values[1].ToString());
            else if (address == "/status/boot_id" && values.Length == 1)
                TakeBootId(values[0].Number);
            else if (key == "sound" && player?.MayMoveOn == true)
                player.Spawn.Store(values);
            else if (key == "state" && player?.Doubts > 0 && values.Length == 1)
                player.TakeState(values[0].ToString());
            else if (key == player?.Probe && values.Length == 1)
                TakeConfirmation(player, values[0].Number);
            else
                Replied?.Invoke(address, values);
        }

        Player PlayerNamed(string id) => Players.TryGetValue(id, out Player player) ? player : null;

        Player Split(string address, out string key)
        {
            string[] parts = address.Split(new[] { '/' }, 4);
            Player player = parts.Length == 4 ? PlayerNamed(parts[2]) : null;
            key = player != null ? parts[3] : address;
            return player;
        }

        static void TakeConfirmation(Player player, float answer)
        {
            player.Repeats = player.IsAmbience || answer != 0;
            if (player.State == State.Sent)
                player.SetState(State.Live);
        }

        void TakeBootId(float id)
        {
            // A server that answers the first heartbeat has missed nothing.
            bool isNew = id != bootId && beats > 1;
            bool hasLapsed = now - heardAt > lease - HeartbeatSeconds;
            bootId = id;
            heardAt = now;
            if (isNew)
                foreach (Entry entry in Kept.Values)
                    Enqueue(entry);
            if (isNew || hasLapsed)
                foreach (Player player in new List<Player>(Players.Values))
                    player.Revive();
        }

        static void TakeEnd(Player player, string reason)
        {
            if (reason == "expired")
                player?.Revive();
            else if (reason == "finished" && player?.MayMoveOn == true)
                player.DoubtEnd();
            else
                player?.Finish(reason);
        }

        static bool IsOfUnknownPlayer(string text) =>
            text.StartsWith("unknown emitter \"", StringComparison.Ordinal) ||
            text.StartsWith("unknown ambience \"", StringComparison.Ordinal);

        void TakeError(string address, string text)
        {
            Player player = Split(address, out string key);
            if (address.Contains(Session) && IsOfUnknownPlayer(text))
            {
                hasLostBundle = true;
                player?.Revive();
                return;
            }
            Entry entry = ((Scope)player ?? this).Find(key);
            if (entry != null && !entry.IsSuspect)
                entry.IsSuspect = hasLostBundle = true;
            Report(address, text);
            if (player?.State == State.Sent && (key == "spawn" || key == player.Probe))
                player.Finish("failed");
        }
    }
}
