using System;
using System.Collections.Generic;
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

        // Of the sounds that it has stopped, it takes this many along.
        const int ReleasedMax = 8;
        readonly List<Player> released = new List<Player>();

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
            Place(Player);
        }

        public void Stop()
        {
            if (!IsPlaying)
                return;
            Player.Release();
            released.Add(Player);
            if (released.Count > ReleasedMax)
                released[released.Count - 1 - ReleasedMax].Stop();
        }

        protected abstract Player Create(Client client);
        protected abstract void Place(Player player);

        void OnEnable()
        {
            if (playOnEnable && sound != "")
                Play();
        }

        void LateUpdate()
        {
            if (IsPlaying)
                Place(Player);
            released.RemoveAll(old => !old.IsRinging);
            foreach (Player old in released)
                Place(old);
        }

        void OnDisable()
        {
            Stop();
            released.ForEach(old => old.Stop());
        }
    }
}
