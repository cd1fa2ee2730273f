using System;
using System.Collections.Generic;
using System.Net;

namespace Earfield
{
    /// <summary>
    /// Keeps the client's geometry on the server. It goes by TCP, since a lost datagram would be a hole.
    /// </summary>
    sealed class Level : IDisposable
    {
        const int NumbersPerMessage = 9 * 256, NumbersPerUpdate = 9 * 4096;
        const double CheckSeconds = 0.5;
        // The server builds a mesh of more numbers in the background, which is given this long.
        const int BuiltAtOnce = 9 * 2048;
        const double BuildSeconds = 0.5;

        static readonly List<Value> Nothing = new List<Value>();

        readonly Client client;
        readonly Link link = new Link();
        readonly List<Geometry> geometries = new List<Geometry>();
        readonly List<Geometry> retiring = new List<Geometry>();
        readonly List<Entry> queue = new List<Entry>();
        readonly List<Value> numbers = new List<Value>();
        Queue<Geometry> unsent = new Queue<Geometry>();
        long serial;
        float bootId;
        bool hasOverlapped; // old and new walls have stood together, on this link
        double checkedAt = double.NegativeInfinity, builtAt = double.NegativeInfinity;

        public Level(Client client) => this.client = client;

        // Not the session's, so that a run clears away what the last one left when it was killed.
        string Stem => $"/geometry/level.{Osc.Plain(client.GameName).Replace('.', '_')}.";

        public Geometry Add(float[] triangles, string label)
        {
            var geometry = new Geometry(queue, $"{Stem}{Osc.Plain(label)}-{++serial}/", triangles);
            geometries.Add(geometry);
            unsent.Enqueue(geometry);
            return geometry;
        }

        public void Retire(Geometry geometry)
        {
            if (geometry.NumbersSent < geometry.Triangles.Length)
            {
                geometry.Remove();
                return;
            }
            retiring.Add(geometry);
            hasOverlapped = true;
        }

        public void Update(EndPoint server, float serversBootId, double now)
        {
            if (serial == 0)
                return;
            if (serversBootId != bootId)
                link.Close();
            bootId = serversBootId;
            TakeReplies();
            if (client.IsConnected && now - checkedAt >= CheckSeconds)
            {
                checkedAt = now;
                Check(server);
            }
            SendChanges();
            if (link.IsOpen && link.IsDrained)
                SendTriangles(now);
            if (unsent.Count == 0 && now >= builtAt)
            {
                RemoveRetiring();
                SendChanges();
            }
            link.Flush();
        }

        public void Dispose()
        {
            link.Add(Stem + "*/remove", Nothing);
            link.Flush();
            link.Close();
        }

        // Starts afresh without a link. With one, it asks after the oldest geometry, which a reset removes.
        void Check(EndPoint server)
        {
            if (!link.IsOpen)
            {
                RemoveRetiring();
                hasOverlapped = false;
                link.Open(server);
                link.Add(Stem + "*/remove", Nothing);
                unsent = new Queue<Geometry>(geometries);
                geometries.ForEach(geometry => geometry.NumbersSent = 0);
            }
            Geometry oldest = geometries.Find(geometry => geometry.NumbersSent > 0);
            if (oldest != null && link.IsDrained)
                link.Add(oldest.Prefix + "enabled", Nothing);
        }

        void RemoveRetiring()
        {
            retiring.ForEach(geometry => geometry.Remove());
            retiring.Clear();
        }

        void TakeReplies()
        {
            Value[] values;
            string address;
            while ((values = link.Receive(out address)) != null)
                if (address == "/error" && values.Length == 2)
                    TakeError(values[0].ToString(), values[1].ToString());
        }

        void TakeError(string address, string text)
        {
            Geometry geometry = geometries.Find(each => address.StartsWith(each.Prefix, StringComparison.Ordinal));
            if (geometry?.State != State.Live)
                return;
            bool isRefused = address == geometry.Prefix + "triangles";
            // A level that is too large to stand twice may fit once, so that too starts afresh.
            if (text.StartsWith("unknown geometry \"", StringComparison.Ordinal) || (isRefused && hasOverlapped))
            {
                link.Close();
                return;
            }
            if (isRefused)
                geometry.Remove();
            client.Report(address, text);
        }

        // A geometry's first triangles make it, and until then it can take no keys.
        void SendChanges()
        {
            foreach (Entry entry in queue)
            {
                var geometry = (Geometry)entry.Scope;
                entry.IsQueued = false;
                if (geometry.NumbersSent > 0 && link.IsOpen)
                    link.Add(entry.Address, entry.Values);
                if (geometry.State == State.Ended)
                    geometries.Remove(geometry);
            }
            queue.Clear();
        }

        void SendTriangles(double now)
        {
            for (int room = NumbersPerUpdate; room > 0 && unsent.Count > 0; room -= numbers.Count)
            {
                Geometry geometry = unsent.Peek();
                bool isFirst = geometry.NumbersSent == 0;
                numbers.Clear();
                while (numbers.Count < NumbersPerMessage && geometry.NumbersSent < geometry.Triangles.Length)
                    numbers.Add(geometry.Triangles[geometry.NumbersSent++]);
                if (numbers.Count == 0 || geometry.State == State.Ended)
                {
                    unsent.Dequeue();
                    continue;
                }
                link.Add(geometry.Prefix + "triangles", numbers);
                if (geometry.NumbersSent > BuiltAtOnce)
                    builtAt = now + BuildSeconds;
                if (isFirst)
                    foreach (Entry entry in geometry.Kept.Values)
                        link.Add(entry.Address, entry.Values);
            }
        }
    }
}
