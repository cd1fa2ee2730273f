// The Listen button: the chosen output in this browser, brought down to two channels. It goes on
// while the page is hidden, and comes back by itself when the server does.

import { find, isPressed, setPressed, setText } from "./dom.js";
import { shownSpeakers } from "./listener.js";
import { onChange, shownOutput, state, thing } from "./model.js";
import { notify } from "./notice.js";
import { Playback } from "./playback.js";
import { fetchOk, textOf } from "./server.js";
import { rightwardness } from "./space.js";

const HEADER = { size: 44, channelsAt: 22, rateAt: 24 };
const SAMPLE_BYTES = 4;
/** Shorter pieces wait for more, since each costs the browser a node. */
const PIECE_FRAMES_MIN = 384;
const RETRY_MS = 500;

const button = find("listen", HTMLButtonElement);

/** @type {{output: string, stop: AbortController, playback: Playback} | null} */
let session = null;

/** Each channel's gain to the left and to the right. @param {number} channels */
function downmix(channels) {
  const layout = shownOutput().text("layout");
  const all = Array.from({ length: channels }, (_, channel) => channel);
  if (channels === 1) return [[1, 1]];
  if (channels === 2 && layout !== "custom") return all.map((channel) => [1 - channel, channel]);
  // Two cardioids that point left and right, from W and Y.
  if (layout.startsWith("ambix")) return all.slice(0, 2).map((channel) => [0.5, 0.5 - channel]);
  const sides = all.map((channel) => rightwardness(shownSpeakers()[channel]?.numbers("position")));
  const widest = Math.max(...sides.map(Math.abs)) || 1;
  const angles = sides.map((side) => ((side / widest + 1) * Math.PI) / 4);
  // Channels that add up must not clip.
  return angles.map((angle) =>
    [Math.cos(angle), Math.sin(angle)].map((it) => it * Math.sqrt(2 / channels)),
  );
}

/** @param {DataView} samples @param {number} channels @param {number} sampleRate */
function toPiece(samples, channels, sampleRate) {
  const length = Math.floor(samples.byteLength / SAMPLE_BYTES / channels);
  const piece = new AudioBuffer({ length, numberOfChannels: 2, sampleRate });
  const [left, right] = [0, 1].map((side) => piece.getChannelData(side));
  downmix(channels).forEach(([toLeft, toRight], channel) => {
    for (let i = 0; i < length; i++) {
      const sample = samples.getFloat32((i * channels + channel) * SAMPLE_BYTES, true);
      left[i] += toLeft * sample;
      right[i] += toRight * sample;
    }
  });
  return piece;
}

/** @param {Uint8Array} first @param {Uint8Array} second */
function join(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** @param {number} sampleRate */
const newPlayback = (sampleRate) =>
  new Playback(new AudioContext({ sampleRate, latencyHint: "interactive" }));

/** Plays one stream to its end. @param {NonNullable<typeof session>} own */
async function play(own) {
  const path = `/inspector/audio?output=${encodeURIComponent(own.output)}`;
  const reader = (await fetchOk(path, { signal: own.stop.signal })).body?.getReader();
  let [bytes, channels, rate] = [new Uint8Array(), 0, 0];
  for (let read; (read = await reader?.read())?.value;) {
    bytes = join(bytes, read.value);
    if (!channels && bytes.length >= HEADER.size) {
      const header = new DataView(bytes.buffer);
      channels = header.getUint16(HEADER.channelsAt, true);
      rate = header.getUint32(HEADER.rateAt, true);
      bytes = bytes.slice(HEADER.size);
    }
    if (!channels || bytes.length < PIECE_FRAMES_MIN * channels * SAMPLE_BYTES) continue;
    if (own.playback.context.sampleRate !== rate) {
      own.playback.context.close();
      own.playback = newPlayback(rate);
    }
    const piece = toPiece(new DataView(bytes.buffer), channels, rate);
    own.playback.add(piece);
    bytes = bytes.slice(piece.length * channels * SAMPLE_BYTES);
  }
}

/** @param {NonNullable<typeof session>} own */
async function keepPlaying(own) {
  let lastFault = "";
  while (!own.stop.signal.aborted) {
    own.playback.interrupt();
    const fault = await play(own).then(() => "", textOf);
    // That the server is away is shown already.
    if (fault && fault === lastFault && !state.trouble && !own.stop.signal.aborted)
      notify(`Listen: ${fault}`, "bad");
    lastFault = fault;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @param {Playback} playback */
function start(playback) {
  session?.stop.abort();
  session = { output: state.output, stop: new AbortController(), playback };
  keepPlaying(session);
}

function stop() {
  const context = session?.playback.context;
  session?.stop.abort();
  session = null;
  setTimeout(() => context?.close(), RETRY_MS); // once what is scheduled has faded out
}

export function startListening() {
  button.onclick = () => {
    setPressed(button, !isPressed(button));
    // A browser lets sound start only from a click, so the context is made here.
    if (isPressed(button)) start(newPlayback(thing("status").number("rate") || 48000));
    else stop();
  };
  onChange(() => {
    if (session && session.output !== state.output) start(session.playback);
    const milliseconds = 10 * Math.round(100 * (session?.playback.delay() ?? 0));
    const isHeld = session && session.playback.context.state !== "running";
    setText(button, isHeld ? "No sound" : session ? "Listening" : "Listen");
    button.title = session ? `${milliseconds} ms behind the server` : "Hear this output here";
    if (isHeld) button.title = "The browser has found no loudspeakers, or has stopped the sound";
  });
}
