using System;
using System.Collections.Generic;
using System.Text;
using System.Text.RegularExpressions;

namespace Earfield
{
    /// <summary>OSC messages, written without garbage.</summary>
    static class Osc
    {
        const int LabelMax = 32;

        /// <summary>A label as part of a name in an address.</summary>
        public static string Plain(string label) =>
            Regex.Replace(label.Substring(0, Math.Min(label.Length, LabelMax)), "[^A-Za-z0-9._-]", "_");

        static int Padded(int length) => (length + 4) & ~3;

        static int SizeOf(string text) => Padded(Encoding.UTF8.GetByteCount(text));

        public static int SizeOf(string address, List<Value> values)
        {
            int size = SizeOf(address) + Padded(1 + values.Count);
            foreach (Value value in values)
                size += value.Text == null ? 4 : SizeOf(value.Text);
            return size;
        }

        /// <summary>The writers expect zeros, and return where they stopped.</summary>
        public static int Write(byte[] bytes, int at, int word)
        {
            for (int i = 0; i < 4; i++)
                bytes[at + i] = (byte)(word >> (24 - 8 * i));
            return at + 4;
        }

        public static int Write(byte[] bytes, int at, string text) =>
            at + Padded(Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, at));

        public static int Write(byte[] bytes, int at, string address, List<Value> values)
        {
            int types = Write(bytes, at, address);
            at = types + Padded(1 + values.Count);
            bytes[types++] = (byte)',';
            foreach (Value value in values)
            {
                bytes[types++] = (byte)(value.Text == null ? 'f' : 's');
                at = value.Text == null
                    ? Write(bytes, at, BitConverter.SingleToInt32Bits(value.Number))
                    : Write(bytes, at, value.Text);
            }
            return at;
        }

        static string ReadText(byte[] bytes, ref int at, int end)
        {
            int start = at, zero = at < end ? Array.IndexOf(bytes, (byte)0, at, end - at) : -1;
            if (zero < 0)
                return null;
            at += Padded(zero - start);
            return Encoding.UTF8.GetString(bytes, start, zero - start);
        }

        public static int ReadWord(byte[] bytes, int at) =>
            bytes[at] << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3];

        static Value? ReadValue(char type, byte[] bytes, ref int at, int end)
        {
            string text = type == 's' ? ReadText(bytes, ref at, end) : null;
            if (text != null)
                return (Value)text;
            if ((type != 'i' && type != 'f') || at + 4 > end)
                return null;
            int word = ReadWord(bytes, at);
            at += 4;
            return (Value)(type == 'i' ? word : BitConverter.Int32BitsToSingle(word));
        }

        /// <summary>The server sends only i, f and s, and no bundles. Else this is null.</summary>
        public static Value[] Read(byte[] bytes, int size, out string address)
        {
            int at = 0;
            address = ReadText(bytes, ref at, size);
            string types = ReadText(bytes, ref at, size);
            if (string.IsNullOrEmpty(types) || types[0] != ',')
                return null;
            var values = new Value[types.Length - 1];
            for (int i = 0; i < values.Length; i++)
            {
                Value? value = ReadValue(types[i + 1], bytes, ref at, size);
                if (value == null)
                    return null;
                values[i] = value.Value;
            }
            return values;
        }
    }
}
