using System;
using UnityEngine;
using UnityEngine.Events;

namespace Earfield
{
    /// <summary>What emitters and zones share: a sound, its properties, and its life.</summary>
    public abstract class EarfieldSource : MonoBehaviour
    {
        [Serializable]
        public struct Property
        {
            public string key;
            [Tooltip("As in a scene file: 0.5, yes, linear, or 60 180 0.2.")]
            public string value;
        }

        [Tooltip("The sound's name on the server.")]
        public string sound = "";
        public bool playOnEnable = true;
        [Tooltip("Any keys of the server's reference. They are read when it starts.")]
        public Property[] properties = new Property[0];
        public UnityEvent<string> ended = new UnityEvent<string>();
        public UnityEvent<string> markerPassed = new UnityEvent<string>();

        /// <summary>Null until it plays. Set, Glide and Send change it while it does.</summary>
        public Player Player { get; private set; }
        public bool IsPlaying => Player != null && !Player.HasEnded;

        public void Play()
        {
            Stop();
            Player = Create(EarfieldConnection.Client);
            Player.Ended += ended.Invoke;
            Player.MarkerPassed += markerPassed.Invoke;
            foreach (Property property in properties)
                Player.Set(property.key, property.value);
            Place();
        }

        public void Stop() => Player?.Stop();

        protected abstract Player Create(Client client);
        protected abstract void Place();

        void OnEnable()
        {
            if (playOnEnable && sound != "")
                Play();
        }

        void LateUpdate()
        {
            if (IsPlaying)
                Place();
        }

        void OnDisable() => Stop();
    }
}
