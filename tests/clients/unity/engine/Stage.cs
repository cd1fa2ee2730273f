// A stand-in for Unity's objects and their lives, after its manual's order of events.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    /// <summary>What Unity itself does: it loads scenes, and calls the scripts in each frame.</summary>
    public static class Stage
    {
        internal static readonly List<GameObject> Objects = new List<GameObject>();
        internal static bool IsLoading;

        static List<MonoBehaviour> ScriptsOf(IEnumerable<GameObject> objects) =>
            objects.SelectMany(each => each.Components).OfType<MonoBehaviour>()
                .OrderBy(each => each.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0)
                .ToList();

        /// <summary>The scripts that `build` adds wake only once all is in place.</summary>
        public static void LoadScene(Action build)
        {
            Destroy(Objects.Where(each => !each.transform.root.gameObject.Lasts));
            IsLoading = true;
            build();
            IsLoading = false;
            ScriptsOf(Objects).ForEach(script => script.Wake());
        }

        public static void PlayFrame()
        {
            Time.time += 1 / 60f;
            ScriptsOf(Objects).ForEach(script => script.Begin());
            foreach (string message in new[] { "Update", "LateUpdate" })
                ScriptsOf(Objects).Where(script => script.enabled).ToList().ForEach(script => script.Call(message));
        }

        public static void Quit() => Destroy(Objects);

        internal static void Destroy(IEnumerable<GameObject> objects)
        {
            List<GameObject> doomed = objects.ToList();
            ScriptsOf(doomed).ForEach(script => script.enabled = false);
            ScriptsOf(doomed).ForEach(script => script.Call("OnDestroy"));
            Objects.RemoveAll(doomed.Contains);
        }
    }

    public class Object
    {
        public virtual string name { get; set; }
        internal virtual bool IsGone => false;

        public static void DontDestroyOnLoad(GameObject target) => target.Lasts = true;

        public static void Destroy(GameObject target)
        {
            foreach (Transform child in target.transform)
                Destroy(child.gameObject);
            Stage.Destroy(new[] { target });
        }

        // One that has been destroyed equals null.
        static object Living(Object target) => target?.IsGone == false ? target : null;
        public static bool operator ==(Object a, Object b) => Living(a) == Living(b);
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        internal bool Lasts;
        public readonly Transform transform;
        public bool activeSelf = true;

        public GameObject(string name)
        {
            this.name = name;
            Stage.Objects.Add(this);
            transform = AddComponent<Transform>();
        }

        internal override bool IsGone => !Stage.Objects.Contains(this);

        public static GameObject Find(string name) => Stage.Objects.Find(each => each.name == name);

        public T AddComponent<T>() where T : Component
        {
            var component = (T)Activator.CreateInstance(typeof(T), true);
            component.gameObject = this;
            Components.Add(component);
            if (!Stage.IsLoading)
                (component as MonoBehaviour)?.Wake();
            return component;
        }

        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();
    }

    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;
        internal override bool IsGone => gameObject.IsGone;

        public bool TryGetComponent<T>(out T component) => (component = gameObject.GetComponent<T>()) != null;
    }

    public class MonoBehaviour : Component
    {
        bool isAwake, hasBegun, isEnabled = true;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                if (value != isEnabled)
                    Call((isEnabled = value) ? "OnEnable" : "OnDisable");
            }
        }

        internal void Wake()
        {
            if (isAwake)
                return;
            isAwake = true;
            Call("Awake");
            Call("OnEnable");
        }

        internal void Begin()
        {
            if (!hasBegun)
                Call("Start");
            hasBegun = true;
        }

        internal void Call(string message)
        {
            MethodInfo method = null;
            for (Type type = GetType(); method == null && type != null; type = type.BaseType)
                method = type.GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic);
            method?.Invoke(this, null);
        }
    }
}
