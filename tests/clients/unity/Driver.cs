using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using Earfield;

/// <summary>A game loop round the C# core. lib.sh describes its orders.</summary>
static class Driver
{
    static readonly Scope[] named = new Scope[10];
    static readonly List<Player> crowd = new List<Player>();
    static Client client;
    static int framesToTime;
    static bool hasQuit;

    static Value Parse(string word) =>
        float.TryParse(word, NumberStyles.Float, CultureInfo.InvariantCulture, out float number)
            ? (Value)number : word;

    static Player Watch(int name, Player player)
    {
        player.Ended += reason => Console.WriteLine($"ended {name} {reason}");
        player.MarkerPassed += marker => Console.WriteLine($"marker {name} {marker}");
        return player;
    }

    static void GatherCrowd(int size)
    {
        while (crowd.Count < size)
        {
            crowd.Add(Watch(0, client.Emitter("hum")));
            crowd.Last().Set("loop", true);
        }
    }

    static void Obey(string verb, int n, Value[] values)
    {
        string first = values.ElementAtOrDefault(0).Text, label = values.ElementAtOrDefault(1).Text;
        switch (verb)
        {
            case "emitter": named[n] = Watch(n, client.Emitter(first, label)); break;
            case "ambience": named[n] = Watch(n, client.Ambience(first, label)); break;
            case "move": ((Player)named[n]).Move(values[0].Number, values[1].Number, values[2].Number); break;
            case "stop": ((Player)named[n]).Stop(); break;
            case "set": named[n].Set(first, values.Skip(1).ToArray()); break;
            case "send": named[n].Send(first, values.Skip(1).ToArray()); break;
            case "glide": named[n].Glide(first, values[1].Number, values[2].Number); break;
            case "crowd": GatherCrowd(n); break;
            case "time": framesToTime = n; break;
            default: hasQuit = true; break;
        }
    }

    static void TakeOrders(string path)
    {
        if (!File.Exists(path))
            return;
        foreach (string line in File.ReadAllLines(path))
        {
            Value[] words = line.Split('\t').Select(Parse).ToArray();
            Obey(words[0].Text, (int)words.ElementAtOrDefault(1).Number, words.Skip(2).ToArray());
        }
        File.Delete(path);
    }

    static void PlayFrame(int frame)
    {
        Stopwatch watch = Stopwatch.StartNew();
        for (int i = 0; i < crowd.Count; i++)
            crowd[i].Move(i, 0, frame / 100f);
        client.Update();
        if (framesToTime-- > 0)
            Console.WriteLine($"cost {watch.Elapsed.TotalMilliseconds * 1000:F0}");
    }

    static void Main(string[] arguments)
    {
        using (client = new Client("localhost", int.Parse(arguments[0]), Parse(arguments[1]).Number))
        {
            named[0] = client;
            client.Refused += (address, text) => Console.WriteLine($"error {address} {text}");
            client.Replied += (address, values) => Console.WriteLine($"reply {address} {values[0]}");
            for (int frame = 0; !hasQuit; frame++)
            {
                TakeOrders(arguments[2]);
                PlayFrame(frame);
                Thread.Sleep(16);
            }
        }
    }
}
