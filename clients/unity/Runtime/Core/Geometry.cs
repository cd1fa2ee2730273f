using System.Collections.Generic;

namespace Earfield
{
    /// <summary>Triangles that block sound. Set its position, rotation and material as a player's.</summary>
    public sealed class Geometry : Scope
    {
        internal readonly float[] Triangles;
        internal int NumbersSent;

        internal Geometry(List<Entry> queue, string prefix, float[] triangles) : base(queue, State.Live)
        {
            Prefix = prefix;
            Triangles = triangles;
        }

        public void Remove()
        {
            Send("remove");
            State = State.Ended;
        }
    }
}
