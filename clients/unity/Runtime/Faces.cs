using System;
using System.Collections.Generic;
using UnityEngine;

namespace Earfield
{
    /// <summary>Collects objects' triangles, relative to a frame and sorted by the server's materials.</summary>
    sealed class Faces
    {
        // A corner's three bits say on which side of X, Y and Z it lies.
        static readonly int[] BoxCorners =
        {
            0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5
        };

        public readonly Dictionary<string, List<float>> ByMaterial = new Dictionary<string, List<float>>();
        readonly Matrix4x4 toFrame;
        readonly Func<Material, string> materialFor;

        public Faces(Matrix4x4 frame, Func<Material, string> materialFor)
        {
            toFrame = frame.inverse;
            this.materialFor = materialFor;
        }

        /// <summary>Its mesh; or its collider, where Unity keeps that mesh from scripts.</summary>
        public void Add(Transform place)
        {
            if (!place.TryGetComponent(out MeshFilter filter) || filter.sharedMesh == null)
                return;
            bool isDrawn = place.TryGetComponent(out MeshRenderer renderer);
            Material[] looks = isDrawn ? renderer.sharedMaterials : new Material[0];
            if (filter.sharedMesh.isReadable && !(isDrawn && renderer.isPartOfStaticBatch))
                AddMesh(place, filter.sharedMesh, looks);
            else if (place.TryGetComponent(out MeshCollider shape) && shape.sharedMesh != null &&
                    shape.sharedMesh.isReadable)
                AddMesh(place, shape.sharedMesh, looks);
            else if (place.TryGetComponent(out BoxCollider box))
                AddBox(place, box, looks);
            else
                Debug.LogWarning($"earfield: the mesh of {place.name} cannot be read, so it blocks no sound. " +
                    "Turn on its Read/Write, and if it is static, give it a mesh or box collider.");
        }

        void AddMesh(Transform place, Mesh mesh, Material[] looks)
        {
            Vector3[] vertices = mesh.vertices;
            for (int part = 0; part < mesh.subMeshCount; part++)
                if (mesh.GetTopology(part) == MeshTopology.Triangles)
                    AddTriangles(place, vertices, mesh.GetTriangles(part), part < looks.Length ? looks[part] : null);
        }

        void AddBox(Transform place, BoxCollider box, Material[] looks)
        {
            var vertices = new Vector3[8];
            for (int i = 0; i < vertices.Length; i++)
            {
                var side = new Vector3((i & 1) - 0.5f, (i >> 1 & 1) - 0.5f, (i >> 2) - 0.5f);
                vertices[i] = box.center + Vector3.Scale(box.size, side);
            }
            AddTriangles(place, vertices, BoxCorners, looks.Length > 0 ? looks[0] : null);
        }

        void AddTriangles(Transform place, Vector3[] vertices, int[] indices, Material look)
        {
            string material = materialFor(look);
            if (!ByMaterial.TryGetValue(material, out List<float> numbers))
                ByMaterial[material] = numbers = new List<float>();
            Matrix4x4 matrix = toFrame * place.localToWorldMatrix;
            foreach (int index in indices)
            {
                Vector3 corner = matrix.MultiplyPoint3x4(vertices[index]);
                for (int axis = 0; axis < 3; axis++)
                    numbers.Add(corner[axis]);
            }
        }
    }
}
