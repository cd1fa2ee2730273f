using System.Collections.Generic;

namespace Earfield
{
    // What goes out, and in whose company. A bundle applies whole or not at all, so only changes
    // to properties that have never been refused share one.
    public sealed partial class Client
    {
        // More spawns than this at once, or their answers, could overflow a socket's buffer.
        const int UnconfirmedMax = 128;
        // How long after a bundle its refusal may still come.
        const double RefusalSeconds = 2;
        // A spawn is sent again if the server has answered a heartbeat this much later, and not it.
        const double RetrySeconds = 1;
        const string Events = "/event/{ended,marker}";

        readonly List<Entry> held = new List<Entry>();

        void SendHeartbeat()
        {
            channel.Add($"/tag/{Tag}/lease", lease);
            channel.Add("/status/boot_id");
            channel.Flush();
            // Apart, since a server with too many subscribers refuses it.
            channel.Add("/server/subscribe", Events, 2 * lease);
            channel.Flush();
            beatAt = now;
            beats++;
        }

        // So that a restart brings back the sound that `next` or `queue` has led to.
        void AskAfterSounds()
        {
            foreach (Player player in Players.Values)
                if (player.MayMoveOn && player.State == State.Live)
                {
                    channel.Add(player.Prefix + "sound");
                    channel.Add(player.Prefix + player.Probe);
                }
            channel.Flush();
        }

        void SendFarewell()
        {
            channel.Add($"/tag/{Tag}/stop");
            channel.Add($"/tag/{Tag}/lease", 0f);
            channel.Add("/server/subscribe", Events, 0f);
            channel.Flush();
        }

        void SendSpawn(Player player)
        {
            channel.Flush();
            channel.Add(player.Spawn.Address, player.TakeSpawnValues());
            channel.Add(player.Prefix + player.Probe);
            channel.Flush();
            player.SetState(State.Sent);
            player.SentAt = now;
        }

        void SendAlone(Entry entry)
        {
            channel.Flush();
            if (entry.Seconds > 0)
                channel.Add(entry.Address, entry.Values[0], entry.Seconds);
            else
                channel.Add(entry.Address, entry.Values);
            channel.Flush();
            entry.Seconds = 0;
            entry.BundledAt = double.NegativeInfinity;
        }

        void SendEntry(Entry entry, Player player)
        {
            if (!entry.IsKept || entry.IsSuspect || entry.Seconds > 0)
                SendAlone(entry);
            else
            {
                channel.Add(entry.Address, entry.Values);
                entry.BundledAt = now;
            }
            if (player != null && player.Find(player.Probe) == entry)
                channel.Add(entry.Address);
        }

        void SendOrHold(Entry entry)
        {
            var player = entry.Scope as Player;
            bool isSpawn = entry == player?.Spawn;
            entry.IsQueued = false;
            if (isSpawn && Unconfirmed < UnconfirmedMax)
                SendSpawn(player);
            else if (!isSpawn && entry.Scope.State == State.Live)
                SendEntry(entry, player);
            else if (entry.IsKept || now - heardAt <= lease)
                held.Add(entry);
        }

        void SendQueue()
        {
            for (int i = 0; i < Queue.Count; i++)
                if (Queue[i].IsQueued && Queue[i].Scope.State != State.Ended)
                    SendOrHold(Queue[i]);
            channel.Flush();
            Queue.Clear();
            foreach (Entry entry in held)
                entry.Scope.Enqueue(entry);
            held.Clear();
        }

        void RequeueRecent()
        {
            foreach (Scope scope in new List<Scope>(Players.Values) { this })
                foreach (Entry entry in scope.Kept.Values)
                    if (!entry.IsSuspect && now - entry.BundledAt < RefusalSeconds)
                        scope.Enqueue(entry);
        }

        void RetrySpawns()
        {
            foreach (Player player in Players.Values)
                if (player.State == State.Sent && heardAt - player.SentAt > RetrySeconds)
                    player.Respawn();
        }
    }
}
