using Earfield;
using UnityEngine;

/// <summary>Add this to an empty object: a fire circles the main camera.</summary>
public sealed class Orbit : MonoBehaviour
{
    Transform ears;

    void Start()
    {
        ears = Camera.main.gameObject.AddComponent<EarfieldListener>().transform;
        var fire = gameObject.AddComponent<EarfieldEmitter>();
        fire.sound = "fire";
        fire.loop = true;
        fire.Play();
    }

    void Update()
    {
        var direction = new Vector3(Mathf.Sin(Time.time), 0, Mathf.Cos(Time.time));
        transform.position = ears.position + 2 * direction;
    }
}
