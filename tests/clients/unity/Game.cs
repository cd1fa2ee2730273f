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
    const BindingFlags Calling = BindingFlags.InvokeMethod | BindingFlags.Static | BindingFlags.Public |
        BindingFlags.IgnoreCase | BindingFlags.OptionalParamBinding;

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

    public static void OwnServer() => GameObject.Find("Connection").GetComponent<EarfieldConnection>().resetServer = true;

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

        var singer = Add<EarfieldEmitter>("Singer", level);
        singer.sound = "verse";
        singer.markerPassed.AddListener(marker => Console.WriteLine($"marker singer {marker}"));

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

    public static void Join()
    {
        var ears = Add<EarfieldListener>("Second");
        ears.transform.position = new Vector3(0, 5, 9);
        ears.listenerName = "second";
        ears.focus = Add<Player>("Hero").transform;
        ears.focus.position = new Vector3(2, 0, 0);
    }

    public static void HoldNote()
    {
        var organ = Add<EarfieldEmitter>("Organ");
        organ.sound = "organ";
        organ.Play();
    }

    public static void LetGo()
    {
        GameObject organ = GameObject.Find("Organ");
        organ.GetComponent<EarfieldEmitter>().Stop();
        organ.transform.position = new Vector3(0.5f, 0, 0);
    }

    public static void LoseHero() => UnityEngine.Object.Destroy(GameObject.Find("Hero"));

    // An upright square of side 1, in so many strips each way.
    static Mesh Grid(int strips)
    {
        int row = strips + 1;
        var vertices = Enumerable.Range(0, row * row)
            .Select(i => new Vector3(i % row / (float)strips - 0.5f, i / row / (float)strips - 0.5f, 0));
        var triangles = Enumerable.Range(0, strips * strips).Select(i => i / strips * row + i % strips)
            .SelectMany(i => new[] { i, i + row, i + 1, i + 1, i + row, i + row + 1 });
        return new Mesh { vertices = vertices.ToArray(), triangles = triangles.ToArray() };
    }

    // Its two broad faces alone.
    static Mesh Slab() => new Mesh
    {
        vertices = new[] { -0.5f, 0.5f }.SelectMany(z => Grid(1).vertices.Select(at => at + new Vector3(0, 0, z))).ToArray(),
        triangles = Grid(1).triangles.Concat(Grid(1).triangles.Select(i => i + 4)).ToArray()
    };

    static GameObject AddSlab(string name, Transform parent, Vector3 at, Vector3 size)
    {
        var filter = Add<MeshFilter>(name, parent);
        filter.sharedMesh = Slab();
        filter.transform.localPosition = at;
        filter.transform.localScale = size;
        filter.gameObject.AddComponent<MeshRenderer>();
        return filter.gameObject;
    }

    static Transform AddDoor(string name, Transform parent)
    {
        Transform door = Add<Player>(name, parent).transform;
        door.position = new Vector3(100, 0, 5);
        door.localScale = new Vector3(1, 2, 1);
        AddSlab("Leaf", door, new Vector3(0.5f, 0.5f, 0), new Vector3(1, 1, 0.1f));
        return door;
    }

    public static void BuildHouse()
    {
        var house = Add<EarfieldGeometry>("House");
        var look = new Material();
        house.transform.position = new Vector3(100, 0, 0);
        house.material = "brick";
        house.surfaces = new[] { new EarfieldGeometry.Surface { look = look, material = "glass" } };
        AddSlab("Hidden", house.transform, new Vector3(-20, 1, 0), Vector3.one).activeSelf = false;
        AddSlab("Guest", house.transform, new Vector3(-10, 1, 0), Vector3.one).AddComponent<Rigidbody>();

        // The wall is in a static batch, whose mesh is the whole level's.
        GameObject wall = AddSlab("Wall", house.transform, new Vector3(0, 1.5f, -2), new Vector3(4, 3, 0.2f));
        wall.GetComponent<MeshFilter>().sharedMesh = Grid(2);
        wall.GetComponent<MeshRenderer>().isPartOfStaticBatch = true;
        wall.AddComponent<MeshCollider>().sharedMesh = Slab();

        GameObject pane = AddSlab("Pane", house.transform, new Vector3(5, 1, 0), new Vector3(2, 2, 1));
        pane.GetComponent<MeshFilter>().sharedMesh = new Mesh { isReadable = false };
        pane.GetComponent<MeshRenderer>().sharedMaterials = new[] { look };
        pane.AddComponent<BoxCollider>();

        AddDoor("Door", house.transform).gameObject.AddComponent<EarfieldGeometry>().material = "wood";
    }

    public static void TurnDoor(string x, string y, string z) =>
        GameObject.Find("Door").transform.localRotation = Quaternion.Euler(int.Parse(x), int.Parse(y), int.Parse(z));

    public static void CopyDoor()
    {
        var twin = Add<EarfieldGeometry>("Twin");
        twin.material = "tile";
        AddDoor("Copy", twin.transform).localRotation = GameObject.Find("Door").transform.rotation;
    }

    public static void RaiseHill(string side, string material = "")
    {
        var hill = Add<EarfieldGeometry>("Hill");
        hill.material = material;
        hill.gameObject.AddComponent<MeshFilter>().sharedMesh = Grid(int.Parse(side));
    }

    public static void RefreshHill() => GameObject.Find("Hill").GetComponent<EarfieldGeometry>().Refresh();

    public static void PullDown() => UnityEngine.Object.Destroy(GameObject.Find("House"));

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
                typeof(Game).InvokeMember(words[0].Replace("_", ""), Calling, null, null, words.Skip(1).ToArray<object>());
            }
            Stage.PlayFrame();
            if (hasOrders)
                File.Delete(arguments[0]);
        }
        Stage.Quit();
    }
}
