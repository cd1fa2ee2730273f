using System;
using System.Globalization;

namespace Earfield
{
    /// <summary>A number or a text. Floats, strings and bools convert to it unboxed.</summary>
    public struct Value : IEquatable<Value>
    {
        public readonly float Number;
        /// <summary>Null for a number.</summary>
        public readonly string Text;

        Value(float number, string text)
        {
            Number = number;
            Text = text;
        }

        public static implicit operator Value(float number) => new Value(number, null);
        public static implicit operator Value(bool yes) => new Value(yes ? 1 : 0, null);
        public static implicit operator Value(string text) => new Value(0, text ?? "");

        public bool Equals(Value other) => Number.Equals(other.Number) && Text == other.Text;
        public override string ToString() => Text ?? Number.ToString(CultureInfo.InvariantCulture);
    }
}
