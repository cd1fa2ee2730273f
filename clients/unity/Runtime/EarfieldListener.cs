using UnityEngine;

namespace Earfield
{
    /// <summary>The ears. Put one on the camera. The server needs `axes = unity`.</summary>
    [AddComponentMenu("Earfield/Listener")]
    public sealed class EarfieldListener : MonoBehaviour
    {
        readonly Value[] pose = new Value[9];

        void LateUpdate()
        {
            Put(0, transform.position);
            Put(3, transform.forward);
            Put(6, transform.up);
            EarfieldConnection.Client.Set("/listener/pose", pose);
        }

        void Put(int at, Vector3 vector)
        {
            for (int i = 0; i < 3; i++)
                pose[at + i] = vector[i];
        }
    }
}
