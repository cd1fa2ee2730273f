using UnityEngine;

namespace Earfield
{
    /// <summary>
    /// Chooses the server. Put one anywhere in the first scene: the choice outlasts its object.
    /// Without one, the defaults hold.
    /// </summary>
    // Early, so that it wakes before anything in its scene can play.
    [AddComponentMenu("Earfield/Connection"), DefaultExecutionOrder(-10000)]
    public sealed class EarfieldConnection : MonoBehaviour
    {
        public string host = Client.DefaultHost;
        public int port = Client.DefaultPort;
        [Tooltip("The game's sounds stop after this many seconds without a frame."), Min(1)]
        public float lease = Client.DefaultLease;
        [Tooltip("Clears what the last run left. Only for a game that has the server to itself.")]
        public bool resetServer;

        // Unity's == takes a destroyed component for null, but its fields can still be read.
        static EarfieldConnection chosen;
        static Client client;
        static string server;

        /// <summary>It opens when it is first needed, and lasts until the game ends.</summary>
        public static Client Client => client ?? Open();

        static Client Open()
        {
            bool isChosen = !ReferenceEquals(chosen, null);
            client = isChosen ? new Client(chosen.host, chosen.port, chosen.lease) : new Client();
            server = isChosen ? chosen.Server : $"{Client.DefaultHost}:{Client.DefaultPort}";
            client.GameName = Application.productName;
            client.Refused += (address, text) => Debug.LogWarning($"earfield: {address}: {text}");
            if (isChosen && chosen.resetServer)
                client.Send("/server/reset");
            EarfieldUpdater.Keep(client);
            return client;
        }

        // The editor can be set to keep static fields from one play to the next.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void Forget()
        {
            chosen = null;
            client = null;
        }

        string Server => $"{host}:{port}";

        void Awake() => chosen = this;

        void Start()
        {
            if (client != null && Server != server)
                Debug.LogWarning($"earfield: the Connection to {Server} has come too late, since " +
                    $"the game already uses {server}. Put it in the first scene.");
        }
    }
}
