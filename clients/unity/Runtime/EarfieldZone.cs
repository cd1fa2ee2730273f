using UnityEngine;

namespace Earfield
{
    /// <summary>An ambience that is heard in a box or a sphere round its object, and scales with it.</summary>
    [AddComponentMenu("Earfield/Zone")]
    public sealed class EarfieldZone : EarfieldSource
    {
        public enum Shape { Box, Sphere, Everywhere }

        public Shape shape;
        [Tooltip("A box turns about the vertical only.")]
        public Vector3 size = new Vector3(10, 4, 10);
        [Tooltip("A sphere takes the largest of the object's three scales."), Min(0)]
        public float radius = 5;
        [Tooltip("It fades to nothing this far outside, in world units."), Min(0)]
        public float attenuationDistance = 1;
        [Tooltip("A higher priority takes its share first.")]
        public float priority;

        Vector3 Scale
        {
            get
            {
                Vector3 scale = transform.lossyScale;
                return new Vector3(Mathf.Abs(scale.x), Mathf.Abs(scale.y), Mathf.Abs(scale.z));
            }
        }

        Vector3 WorldSize => Vector3.Scale(size, Scale);
        float WorldRadius => radius * Mathf.Max(Scale.x, Mathf.Max(Scale.y, Scale.z));

        protected override Player Create(Client client) => client.Ambience(sound, name);

        protected override void Place(Player player)
        {
            Vector3 at = transform.position, box = WorldSize;
            if (shape == Shape.Box)
                player.Set("box", at.x, at.y, at.z, box.x, box.y, box.z, transform.eulerAngles.y);
            else if (shape == Shape.Sphere)
                player.Set("sphere", at.x, at.y, at.z, WorldRadius);
            player.Set("attenuation_distance", attenuationDistance);
            player.Set("priority", priority);
        }

        void OnDrawGizmosSelected()
        {
            Quaternion yaw = Quaternion.Euler(0, transform.eulerAngles.y, 0);
            Gizmos.matrix = Matrix4x4.TRS(transform.position, yaw, Vector3.one);
            if (shape == Shape.Box)
                Gizmos.DrawWireCube(Vector3.zero, WorldSize);
            else if (shape == Shape.Sphere)
                Gizmos.DrawWireSphere(Vector3.zero, WorldRadius);
        }
    }
}
