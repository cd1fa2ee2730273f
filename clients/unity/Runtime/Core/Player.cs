using System.Collections.Generic;

namespace Earfield
{
    /// <summary>An emitter or an ambience.</summary>
    public sealed class Player : Scope
    {
        readonly Client client;
        internal readonly Entry Spawn;
        internal readonly bool IsAmbience;
        internal bool Repeats, MayMoveOn;
        internal int Doubts; // how often its state has been asked for, with no answer yet
        internal double? SentAt;
        bool isReleased;

        /// <summary>Its name on the server.</summary>
        public string Id { get; }
        public bool HasEnded => State == State.Ended || isReleased;
        /// <summary>After Release, until the server says that it is silent.</summary>
        public bool IsRinging => State != State.Ended && isReleased;
        /// <summary>With the reason of /event/ended, or "lost". Not after Stop.</summary>
        public event System.Action<string> Ended;
        /// <summary>With the name of the marker or cue point.</summary>
        public event System.Action<string> MarkerPassed;

        /// <summary>Asked for with a spawn. The answer confirms it, and tells if it loops.</summary>
        internal string Probe => IsAmbience ? "priority" : "loop";

        internal Player(Client client, bool isAmbience, string sound, string label)
            : base(client.Queue, State.Waiting)
        {
            this.client = client;
            IsAmbience = isAmbience;
            // No ID is used twice, so that news of an old sound is never taken for a new one's.
            Id = $"{Osc.Plain(label)}-{client.Session}-{++client.Serial}";
            Prefix = (isAmbience ? "/ambience/" : "/emitter/") + Id + "/";
            Spawn = new Entry { Scope = this, Address = Prefix + "spawn", IsKept = true };
            Spawn.Values.Add(sound);
            client.Players[Id] = this;
            Enqueue(Spawn);
        }

        public override void Send(string key, params Value[] values)
        {
            if (isReleased)
                return;
            base.Send(key, values);
            if (key != "next" && key != "queue")
                return;
            MayMoveOn = true;
            if (Doubts > 0)
                DoubtEnd();
        }

        public override void Set(string key, params Value[] values)
        {
            // Tags replace the ones before, and the lease's must stay among them.
            if (key == "tags")
                values = new Value[] { client.Tag + " " + string.Join(" ", values) };
            base.Set(key, values);
        }

        public override void SetPoint(string key, float x, float y, float z)
        {
            if (float.IsNaN(x + y + z) || float.IsInfinity(x + y + z))
                client.Report(Prefix + key, "NaN and infinity are not values");
            else
                base.SetPoint(key, x, y, z);
        }

        public void Move(float x, float y, float z) => SetPoint("position", x, y, z);

        /// <summary>Stops it over a time, or through its release curves.</summary>
        public void Stop(float? seconds = null)
        {
            Release(seconds);
            SetState(State.Ended);
        }

        /// <summary>As Stop, but it can still be moved while its release or its tail sounds.</summary>
        public void Release(float? seconds = null)
        {
            if (HasEnded)
                return;
            isReleased = true;
            MayMoveOn = false;
            if (SentAt != null)
                client.Send(Prefix + "stop",
                    seconds == null ? new Value[0] : new Value[] { seconds.Value });
            SetState(State == State.Waiting ? State.Ended : State.Live);
        }

        internal void SetState(State state)
        {
            client.Unconfirmed += (state == State.Sent ? 1 : 0) - (State == State.Sent ? 1 : 0);
            State = state;
            if (state == State.Ended)
                client.Players.Remove(Id);
        }

        internal void Respawn()
        {
            Doubts = 0;
            SetState(State.Waiting);
            Enqueue(Spawn);
        }

        // News of its end may have crossed a `next` or a `queue`, which starts it again.
        internal void DoubtEnd()
        {
            Doubts++;
            Send("state");
        }

        internal void TakeState(string answer)
        {
            if (--Doubts == 0 && answer == "stopped")
                Finish("finished");
        }

        internal void Finish(string reason)
        {
            SetState(State.Ended);
            if (!isReleased)
                Ended?.Invoke(reason);
        }

        internal void Pass(string marker)
        {
            if (!isReleased)
                MarkerPassed?.Invoke(marker);
        }

        /// <summary>A loop comes back. A one-shot's moment has passed.</summary>
        internal void Revive()
        {
            if (State == State.Live && Repeats && !isReleased)
                Respawn();
            else if (State == State.Live)
                Finish("lost");
        }

        /// <summary>A suspect property follows the spawn, as does a glide from its start.</summary>
        internal List<Value> TakeSpawnValues()
        {
            var values = new List<Value>(Spawn.Values) { "tags", client.Tag };
            foreach (KeyValuePair<string, Entry> property in Kept)
            {
                Entry entry = property.Value;
                List<Value> start = entry.Seconds > 0 ? entry.BeforeGlide : entry.Values;
                if (entry.IsSuspect || entry.Seconds > 0)
                    Enqueue(entry);
                else
                    entry.IsQueued = false;
                if (entry.IsSuspect || start.Count == 0)
                    continue;
                values.Add(property.Key);
                values.AddRange(start);
            }
            return values;
        }
    }
}
