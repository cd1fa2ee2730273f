using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Earfield;
using UnityEngine;

/// <summary>The game's own, which the package's class of that name must not disturb.</summary>
sealed class Player : MonoBehaviour { }

/// <summary>A game that uses the components. Each line of its orders names one of its methods.</summary>
static class Game
{
    static bool hasQuit;

    static T Add<T>(string name, Transform parent = null) where T : Component
    {
        var made = new GameObject(name);
        made.transform.parent = parent;
        return made.AddComponent<T>();
    }

    static void Connect(string host, string port, Transform parent = null)
    {
        var connection = Add<EarfieldConnection>("Connection", parent);
        connection.host = host;
        connection.port = int.Parse(port);
    }

    public static void SilentScene(string host, string port) => Stage.LoadScene(() => Connect(host, port));

    // Its Connection comes last, and under the same root as its sounds.
    public static void Level(string port) => Stage.LoadScene(() =>
    {
        Transform level = Add<Player>("Level").transform;
        Transform ears = Add<EarfieldListener>("Ears", level).transform;
        ears.position = new Vector3(1, 2, 3);
        ears.localRotation = Quaternion.Euler(0, 90, 0);

        var fire = Add<EarfieldEmitter>("Fire", level);
        fire.sound = "fire";
        fire.transform.position = new Vector3(4, 0, 0);
        fire.properties = new[] { new EarfieldSource.Property { key = "cone", value = "90 180 0.5" } };

        Transform cart = Add<Player>("Cart", level).transform;
        cart.position = new Vector3(10, 0, 0);
        cart.localRotation = Quaternion.Euler(0, 30, 0);
        cart.localScale = new Vector3(2, 3, -4);
        var cave = Add<EarfieldZone>("Cave", cart);
        cave.sound = "hum";
        cave.size = Vector3.one;
        var pond = Add<EarfieldZone>("Pond", cart);
        pond.sound = "hum";
        pond.shape = EarfieldZone.Shape.Sphere;
        pond.radius = 2;
        Connect("127.0.0.1", port, level);
    });

    public static void Sample() => Stage.LoadScene(() =>
    {
        Add<Camera>("Camera");
        Add<Orbit>("Orbit");
    });

    public static void Sync(string token)
    {
        EarfieldConnection.Client.Replied += (address, values) => Console.WriteLine($"reply {address} {values[0]}");
        EarfieldConnection.Client.Send("/server/sync", token);
    }

    public static void Quit() => hasQuit = true;

    static void Main(string[] arguments)
    {
        for (; !hasQuit; Thread.Sleep(16))
        {
            bool hasOrders = File.Exists(arguments[0]);
            foreach (string line in hasOrders ? File.ReadAllLines(arguments[0]) : new string[0])
            {
                string[] words = line.Split('\t');
                typeof(Game).GetMethod(words[0], BindingFlags.Static | BindingFlags.Public | BindingFlags.IgnoreCase)
                    .Invoke(null, words.Skip(1).ToArray<object>());
            }
            Stage.PlayFrame();
            if (hasOrders)
                File.Delete(arguments[0]);
        }
        Stage.Quit();
    }
}
