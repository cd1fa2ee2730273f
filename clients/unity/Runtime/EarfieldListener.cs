using UnityEngine;

namespace Earfield
{
    /// <summary>The ears. Put one on the camera. The server needs `axes = unity`.</summary>
    [AddComponentMenu("Earfield/Listener")]
    public sealed class EarfieldListener : MonoBehaviour
    {
        [Tooltip("Which listener of the server's scene it is. Empty means the main one.")]
        public string listenerName = "";
        [Tooltip("A third-person character: distance, zones and walls then count from there.")]
        public Transform focus;

        readonly Value[] pose = new Value[9];
        string addressedName, poseAddress, focusAddress;
        bool hasFocus;

        void LateUpdate()
        {
            if (focus == null || listenerName != addressedName)
                DropFocus();
            if (poseAddress == null || listenerName != addressedName)
                Address();
            Put(0, transform.position);
            Put(3, transform.forward);
            Put(6, transform.up);
            EarfieldConnection.Client.Set(poseAddress, pose);
            if (focus == null)
                return;
            Vector3 at = focus.position;
            EarfieldConnection.Client.SetPoint(focusAddress, at.x, at.y, at.z);
            hasFocus = true;
        }

        void OnDisable() => DropFocus();

        void DropFocus()
        {
            if (hasFocus)
                EarfieldConnection.Client.Set(focusAddress, "none");
            hasFocus = false;
        }

        void Address()
        {
            string prefix = string.IsNullOrEmpty(listenerName) ? "/listener/" : $"/listener/{listenerName}/";
            addressedName = listenerName;
            poseAddress = prefix + "pose";
            focusAddress = prefix + "focus";
        }

        void Put(int at, Vector3 vector)
        {
            for (int i = 0; i < 3; i++)
                pose[at + i] = vector[i];
        }
    }
}
