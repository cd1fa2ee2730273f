using UnityEngine;

namespace Earfield
{
    /// <summary>A sound that follows its object.</summary>
    [AddComponentMenu("Earfield/Emitter")]
    public sealed class EarfieldEmitter : EarfieldSource
    {
        [Tooltip("Loops it even if the server's scene does not.")]
        public bool loop;
        [Tooltip("Sends the way that it faces, for a sound with a cone.")]
        public bool directional;

        protected override Player Create(Client client)
        {
            Player player = client.Emitter(sound, name);
            if (loop)
                player.Set("loop", true);
            return player;
        }

        protected override void Place(Player player)
        {
            Vector3 position = transform.position;
            player.Move(position.x, position.y, position.z);
            if (!directional)
                return;
            Vector3 forward = transform.forward;
            player.SetPoint("forward", forward.x, forward.y, forward.z);
        }
    }
}
