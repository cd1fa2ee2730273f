using UnityEngine;

namespace Earfield
{
    /// <summary>Updates the client in each frame, from an object of its own that no scene holds.</summary>
    // Late, so that it follows the components' own LateUpdate.
    [AddComponentMenu(""), DefaultExecutionOrder(10000)]
    sealed class EarfieldUpdater : MonoBehaviour
    {
        Client client;

        public static void Keep(Client client)
        {
            var home = new GameObject("Earfield");
            DontDestroyOnLoad(home);
            home.AddComponent<EarfieldUpdater>().client = client;
        }

        void LateUpdate() => client?.Update();

        void OnDestroy() => client?.Dispose();
    }
}
