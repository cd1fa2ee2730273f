using UnityEngine;

namespace Earfield
{
    /// <summary>
    /// Owns the client. Add one to the first scene to choose the server; otherwise one with the
    /// defaults appears when it is first needed. It lasts until the game ends.
    /// </summary>
    [AddComponentMenu("Earfield/Connection"), DefaultExecutionOrder(10000)]
    public sealed class EarfieldConnection : MonoBehaviour
    {
        public string host = "127.0.0.1";
        public int port = 7733;
        [Tooltip("The game's sounds stop after this many seconds without a frame."), Min(1)]
        public float lease = 5;

        static EarfieldConnection instance;
        Client client;

        public static Client Client
        {
            get
            {
                if (instance == null)
                    instance = FindAnyObjectByType<EarfieldConnection>();
                if (instance == null)
                    instance = new GameObject("Earfield").AddComponent<EarfieldConnection>();
                return instance.client ?? instance.Open();
            }
        }

        Client Open()
        {
            DontDestroyOnLoad(transform.root.gameObject);
            client = new Client(host, port, lease);
            client.Refused += (address, text) => Debug.LogWarning($"earfield: {address}: {text}");
            return client;
        }

        // Its execution order puts this after the components' own LateUpdate.
        void LateUpdate() => client?.Update();

        void OnDestroy() => client?.Dispose();
    }
}
