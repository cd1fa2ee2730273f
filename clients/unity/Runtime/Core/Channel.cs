using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Earfield
{
    /// <summary>A UDP socket that never waits, and sends bundles that fit a datagram.</summary>
    sealed class Channel : IDisposable
    {
        // A network's datagram stays within one Ethernet frame. Loopback takes more, in fewer calls.
        const int NetworkLimit = 1400, LoopbackLimit = 8192, HeaderSize = 16;
        const double LookUpSeconds = 5;

        readonly int port;
        readonly byte[] received = new byte[LoopbackLimit];
        readonly List<Value> scratch = new List<Value>();
        byte[] bundle = new byte[LoopbackLimit];
        int size = HeaderSize, limit = NetworkLimit;
        Socket socket; // null until the host is found, and what is sent meanwhile is lost
        Task<IPAddress[]> lookUp;
        double lookedUpAt;

        public string Host { get; }
        /// <summary>Null until the host is found.</summary>
        public EndPoint Server { get; private set; }
        /// <summary>Why the host could not be reached at first. Null if it could.</summary>
        public string Fault { get; private set; }

        public Channel(string host, int port)
        {
            Host = host;
            this.port = port;
            Osc.Write(bundle, 0, "#bundle");
            Osc.Write(bundle, 12, 1); // the timetag for "now"
            Connect(() => Dns.GetHostAddresses(host));
        }

        /// <summary>Keeps looking for a host that has not been found, on another thread.</summary>
        public void Retry(double now)
        {
            if (lookUp?.IsCompleted == true)
            {
                Connect(lookUp.GetAwaiter().GetResult);
                lookUp = null;
                lookedUpAt = now;
            }
            if (socket == null && lookUp == null && now - lookedUpAt > LookUpSeconds)
                lookUp = Task.Run(() => Dns.GetHostAddresses(Host));
        }

        void Connect(Func<IPAddress[]> find)
        {
            try
            {
                // The server listens on IPv4 unless told otherwise, so "localhost" should mean that.
                IPAddress server = find()
                    .OrderBy(each => each.AddressFamily != AddressFamily.InterNetwork).First();
                limit = IPAddress.IsLoopback(server) ? LoopbackLimit : NetworkLimit;
                socket = new Socket(server.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
                socket.Connect(server, port);
                socket.Blocking = false;
                socket.ReceiveBufferSize = 1 << 20;
                Server = new IPEndPoint(server, port);
            }
            catch (Exception fault) when (fault is SocketException || fault is ArgumentException)
            {
                Fault = Fault ?? fault.Message;
                Dispose();
            }
        }

        public void Add(string address, params Value[] values)
        {
            scratch.Clear();
            scratch.AddRange(values);
            Add(address, scratch);
        }

        public void Add(string address, List<Value> values)
        {
            int length = Osc.SizeOf(address, values);
            if (size + 4 + length > limit)
                Flush();
            if (size + 4 + length > bundle.Length)
                Array.Resize(ref bundle, size + 4 + length);
            size = Osc.Write(bundle, Osc.Write(bundle, size, length), address, values);
        }

        public void Flush()
        {
            // A failure means that the server is away, which the heartbeat notices.
            if (size > HeaderSize)
                socket?.Send(bundle, 0, size, SocketFlags.None, out SocketError _);
            Array.Clear(bundle, HeaderSize, size - HeaderSize);
            size = HeaderSize;
        }

        /// <summary>Null if nothing is waiting.</summary>
        public Value[] Receive(out string address)
        {
            address = null;
            if (socket == null)
                return null;
            int length = socket.Receive(received, 0, received.Length, SocketFlags.None,
                out SocketError error);
            return Osc.Read(received, error == SocketError.Success ? length : 0, out address);
        }

        public void Dispose()
        {
            socket?.Close();
            socket = null;
        }
    }
}
