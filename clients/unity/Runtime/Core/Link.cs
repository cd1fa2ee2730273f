using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Earfield
{
    /// <summary>
    /// A TCP connection that never waits, for what must arrive whole. Each message follows its length.
    /// </summary>
    sealed class Link
    {
        const int PacketMax = 1 << 16;

        readonly byte[] incoming = new byte[4 + PacketMax], message = new byte[PacketMax];
        byte[] outgoing = new byte[PacketMax];
        int incomingSize, outgoingSize;
        Socket socket;
        Task connecting;

        public bool IsOpen => socket != null;
        /// <summary>Whether the socket has taken all that was added.</summary>
        public bool IsDrained => outgoingSize == 0;

        public void Open(EndPoint server)
        {
            Close();
            socket = new Socket(server.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
            connecting = socket.ConnectAsync(server);
        }

        public void Close()
        {
            socket?.Close();
            socket = null;
            incomingSize = outgoingSize = 0;
        }

        public void Add(string address, List<Value> values)
        {
            int length = Osc.SizeOf(address, values);
            if (outgoingSize + 4 + length > outgoing.Length)
                Array.Resize(ref outgoing, 2 * (outgoingSize + 4 + length));
            Array.Clear(outgoing, outgoingSize, 4 + length);
            outgoingSize = Osc.Write(outgoing, Osc.Write(outgoing, outgoingSize, length), address, values);
        }

        public void Flush()
        {
            if (IsDrained || !IsReady())
                return;
            int count = socket.Send(outgoing, 0, outgoingSize, SocketFlags.None, out SocketError error);
            if (error == SocketError.Success)
                Array.Copy(outgoing, count, outgoing, 0, outgoingSize -= count);
            else if (error != SocketError.WouldBlock)
                Close();
        }

        /// <summary>Null if no whole reply is waiting.</summary>
        public Value[] Receive(out string address)
        {
            address = null;
            if (incomingSize < incoming.Length && IsReady())
                Fill();
            int length = incomingSize >= 4 ? Osc.ReadWord(incoming, 0) : -1;
            if (length < 0 || length > incomingSize - 4)
                return null;
            Array.Copy(incoming, 4, message, 0, length);
            Array.Copy(incoming, 4 + length, incoming, 0, incomingSize -= 4 + length);
            return Osc.Read(message, length, out address);
        }

        void Fill()
        {
            int count = socket.Receive(incoming, incomingSize, incoming.Length - incomingSize,
                SocketFlags.None, out SocketError error);
            if (error == SocketError.Success && count > 0)
                incomingSize += count;
            else if (error != SocketError.WouldBlock)
                Close();
        }

        bool IsReady()
        {
            if (IsOpen && connecting?.IsCompleted == true)
            {
                if (connecting.Exception == null)
                    socket.Blocking = false;
                else
                    Close();
                connecting = null;
            }
            return IsOpen && connecting == null;
        }
    }
}
