// A stand-in for the rest of what the package names in Unity.
using System;

namespace UnityEngine
{
    public sealed class Camera : Component
    {
        public static Camera main => GameObject.Find("Camera").GetComponent<Camera>();
    }

    public sealed class Material : Object { }

    public enum MeshTopology { Triangles }

    public sealed class Mesh : Object
    {
        public Vector3[] vertices;
        public int[] triangles;
        public bool isReadable = true;
        public int subMeshCount => 1;
        public MeshTopology GetTopology(int part) => MeshTopology.Triangles;
        public int[] GetTriangles(int part) => triangles;
    }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh;
    }

    public sealed class MeshRenderer : Component
    {
        public Material[] sharedMaterials = new Material[0];
        public bool isPartOfStaticBatch;
    }

    public sealed class MeshCollider : Component
    {
        public Mesh sharedMesh;
    }

    public sealed class BoxCollider : Component
    {
        public Vector3 center, size = Vector3.one;
    }

    public sealed class Rigidbody : Component { }

    public sealed class CharacterController : Component { }

    public static class Application
    {
        public static string productName => "Test game";
    }

    public static class Time
    {
        public static float time;
    }

    public static class Debug
    {
        public static void LogWarning(string text) => Console.WriteLine($"WARNING {text}");
    }

    public static class Gizmos
    {
        public static Matrix4x4 matrix;
        public static void DrawWireCube(Vector3 centre, Vector3 size) { }
        public static void DrawWireSphere(Vector3 centre, float radius) { }
    }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public readonly int order;
        public DefaultExecutionOrder(int order) => this.order = order;
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string path) { }
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) { }
    }

    public sealed class MinAttribute : Attribute
    {
        public MinAttribute(float least) { }
    }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }

    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) { }
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent<T>
    {
        event Action<T> Listeners;
        public void AddListener(Action<T> listener) => Listeners += listener;
        public void Invoke(T value) => Listeners?.Invoke(value);
    }
}
