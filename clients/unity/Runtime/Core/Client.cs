using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Earfield
{
    /// <summary>
    /// Say how things are as often as you like, and call Update once a frame. It sends what has
    /// changed, and everything again if the server has restarted. It belongs to one thread.
    /// </summary>
    public sealed partial class Client : Scope, IDisposable
    {
        public const string DefaultHost = "127.0.0.1";
        public const int DefaultPort = 7733;
        public const float DefaultLease = 5;
        const double HeartbeatSeconds = 0.25;

        internal readonly Dictionary<string, Player> Players = new Dictionary<string, Player>();
        internal readonly string Session = Guid.NewGuid().ToString("N").Substring(0, 8);
        internal long Serial;
        internal int Unconfirmed;
        readonly Channel channel;
        readonly Level level;
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly float lease;
        double now, heardAt, beatAt = double.NegativeInfinity;
        float bootId;
        long beats;
        bool hasLostBundle;

        /// <summary>With the address that was refused, and why.</summary>
        public event Action<string, string> Refused;
        /// <summary>Answers to queries, and whatever has been subscribed to.</summary>
        public event Action<string, Value[]> Replied;

        public bool IsConnected => bootId != 0 && now - heardAt < lease;
        /// <summary>It names the game's geometry on the server. Set it before making any.</summary>
        public string GameName { get; set; } = "game";
        internal string Tag => "client-" + Session;

        /// <summary>
        /// The server need not be running yet. The client's sounds stop after `lease` seconds
        /// without an update. A host that cannot be found is reported once, and looked for again.
        /// </summary>
        public Client(string host = DefaultHost, int port = DefaultPort, float lease = DefaultLease)
            : base(new List<Entry>(), State.Live)
        {
            channel = new Channel(host, port);
            level = new Level(this);
            this.lease = Math.Max(lease, 1);
        }

        /// <summary>It starts at the next update. The label begins its name on the server.</summary>
        public Player Emitter(string sound, string label = null) =>
            new Player(this, false, sound, label ?? sound);

        public Player Ambience(string sound, string label = null) =>
            new Player(this, true, sound, label ?? sound);

        /// <summary>Walls, as nine numbers for each triangle. They are sent over the next updates.</summary>
        public Geometry Geometry(float[] triangles, string label) => level.Add(triangles, label);

        /// <summary>Removes walls once all that have been added are in place, so that no sound slips through.</summary>
        public void Retire(Geometry geometry) => level.Retire(geometry);

        public void Update()
        {
            if (State == State.Ended)
                return;
            now = clock.Elapsed.TotalSeconds;
            if (beats == 0 && channel.Fault != null)
                Report(channel.Host, channel.Fault);
            channel.Retry(now);
            TakeReplies();
            if (hasLostBundle)
                RequeueRecent();
            hasLostBundle = false;
            if (now - beatAt >= HeartbeatSeconds)
            {
                SendHeartbeat();
                AskAfterSounds();
                RetrySpawns();
            }
            SendQueue();
            level.Update(channel.Server, bootId, now);
        }

        /// <summary>Sends what is waiting, stops the client's sounds, and removes its geometry.</summary>
        public void Dispose()
        {
            if (State == State.Ended)
                return;
            foreach (Player player in new List<Player>(Players.Values))
                player.SetState(State.Ended);
            SendQueue();
            SendFarewell();
            level.Dispose();
            channel.Dispose();
            State = State.Ended;
        }

        internal void Report(string address, string text) => Refused?.Invoke(address, text);
    }
}
