using System;
using System.Collections.Generic;
using UnityEngine;

namespace Earfield
{
    /// <summary>
    /// Sends the meshes of its object, and of all under that, as walls that move with the object. It
    /// leaves out inactive objects, bodies that move, and any object that has an EarfieldGeometry of its
    /// own, such as a door.
    /// </summary>
    [AddComponentMenu("Earfield/Geometry")]
    public sealed class EarfieldGeometry : MonoBehaviour
    {
        [Serializable]
        public struct Surface
        {
            public Material look;
            [Tooltip("The server's material for the faces that are drawn with it.")]
            public string material;
        }

        [Tooltip("A material of the server's, such as brick or wood. Empty means the server's default.")]
        public string material = "";
        public Surface[] surfaces = new Surface[0];
        [Tooltip("Any other keys of a geometry, such as db.")]
        public EarfieldSource.Property[] properties = new EarfieldSource.Property[0];

        // One for each of the server's materials.
        readonly List<Geometry> geometries = new List<Geometry>();
        bool isStale;

        /// <summary>Sends the meshes anew. Call it when they, their scale or the fields have changed.</summary>
        public void Refresh() => isStale = true;

        void OnEnable() => Refresh();

        void OnDisable()
        {
            geometries.ForEach(geometry => geometry.Remove());
            geometries.Clear();
        }

        void LateUpdate()
        {
            if (isStale)
                SendMeshes();
            Vector3 at = transform.position, angles = transform.eulerAngles;
            foreach (Geometry geometry in geometries)
            {
                geometry.SetPoint("position", at.x, at.y, at.z);
                // Unity's pitch goes down and its roll to the left; the server's go up and to the right.
                geometry.SetPoint("rotation", angles.y, -angles.x, -angles.z);
            }
        }

        void SendMeshes()
        {
            isStale = false;
            geometries.ForEach(EarfieldConnection.Client.Retire);
            geometries.Clear();
            // The server moves and turns a geometry but does not scale it, so scales go into the corners.
            var faces = new Faces(Matrix4x4.TRS(transform.position, transform.rotation, Vector3.one), MaterialFor);
            Gather(transform, faces);
            foreach (KeyValuePair<string, List<float>> group in faces.ByMaterial)
            {
                Geometry geometry = EarfieldConnection.Client.Geometry(group.Value.ToArray(), name);
                if (group.Key != "")
                    geometry.Set("material", group.Key);
                foreach (EarfieldSource.Property property in properties)
                    geometry.Set(property.key, property.value);
                geometries.Add(geometry);
            }
        }

        string MaterialFor(Material look) =>
            Array.Find(surfaces, surface => look != null && surface.look == look).material ?? material ?? "";

        static bool Has<T>(Transform place) => place.TryGetComponent(out T _);

        static bool Moves(Transform place) => Has<Rigidbody>(place) || Has<CharacterController>(place);

        static void Gather(Transform place, Faces faces)
        {
            faces.Add(place);
            foreach (Transform child in place)
                if (child.gameObject.activeSelf && !Moves(child) && !Has<EarfieldGeometry>(child))
                    Gather(child, faces);
        }
    }
}
