using System.Collections.Generic;

namespace Earfield
{
    enum State { Waiting, Sent, Live, Ended }

    /// <summary>A message that waits, or a property that is kept to be sent again.</summary>
    sealed class Entry
    {
        public Scope Scope;
        public string Address;
        public List<Value> Values = new List<Value>(), BeforeGlide;
        public bool IsKept, IsQueued;
        /// <summary>It has been refused, so it no longer shares a bundle.</summary>
        public bool IsSuspect;
        /// <summary>Of a glide that has yet to be sent.</summary>
        public float Seconds;
        public double BundledAt = double.NegativeInfinity;

        public bool Holds(Value[] values)
        {
            bool isSame = values.Length == Values.Count;
            for (int i = 0; isSame && i < values.Length; i++)
                isSame = values[i].Equals(Values[i]);
            return isSame;
        }

        public void Store(Value[] values)
        {
            Values.Clear();
            foreach (Value value in values)
                Values.Add(value);
        }
    }

    /// <summary>The properties under one prefix: a player's, or the whole server's.</summary>
    public abstract class Scope
    {
        internal readonly Dictionary<string, Entry> Kept = new Dictionary<string, Entry>();
        internal readonly List<Entry> Queue;
        internal string Prefix = "";
        internal State State;
        readonly Value[] point = new Value[3];

        internal Scope(List<Entry> queue, State state)
        {
            Queue = queue;
            State = state;
        }

        /// <summary>Sends any message, once.</summary>
        public virtual void Send(string key, params Value[] values)
        {
            var entry = new Entry { Scope = this, Address = Prefix + key };
            entry.Store(values);
            Enqueue(entry);
        }

        /// <summary>Sends a property if it has changed, and again after a restart.</summary>
        public virtual void Set(string key, params Value[] values) => Keep(key, values, 0);

        /// <summary>As Set with three numbers, but it makes no garbage.</summary>
        public virtual void SetPoint(string key, float x, float y, float z)
        {
            point[0] = x;
            point[1] = y;
            point[2] = z;
            Keep(key, point, 0);
        }

        /// <summary>As Set, but it takes this long to get there.</summary>
        public void Glide(string key, float value, float seconds) =>
            Keep(key, new Value[] { value }, seconds);

        internal Entry Find(string key) => Kept.TryGetValue(key, out Entry entry) ? entry : null;

        internal void Enqueue(Entry entry)
        {
            if (entry.IsQueued || State == State.Ended)
                return;
            entry.IsQueued = true;
            Queue.Add(entry);
        }

        void Keep(string key, Value[] values, float seconds)
        {
            Entry entry = Find(key);
            if (entry == null)
                Kept[key] = entry = new Entry { Scope = this, Address = Prefix + key, IsKept = true };
            else if (entry.Holds(values))
                return;
            if (seconds > 0 && entry.Seconds <= 0)
                entry.BeforeGlide = new List<Value>(entry.Values);
            entry.Store(values);
            entry.Seconds = seconds;
            Enqueue(entry);
        }
    }
}
