// Plays audio that arrives in pieces, a little behind them. Each piece is scheduled on the frame
// after the last, which needs no worklet: a browser gives those only to pages on loopback or HTTPS.

const CUSHION_SECONDS = { least: 0.05, most: 0.4 };
/** The cushion grows by this at each gap, and shrinks by it after a calm time. */
const CUSHION_STEP = 1.5;
const CALM_SECONDS = 10;
/** With this much more than the cushion waiting, audio is dropped to catch up. */
const SURPLUS_SECONDS = 0.05;
/** A piece cannot be sure to start sooner than this. */
const NOTICE_SECONDS = 0.012;
const FADE_SECONDS = 0.005;

export class Playback {
  /** @param {AudioContext} context at the audio's own rate */
  constructor(context) {
    this.context = context;
    this.cushion = CUSHION_SECONDS.least;
    /** The frame after the last that is scheduled. */
    this.end = 0;
    this.calmSince = 0;
    this.fadedInAt = 0;
    this.fadesOutAt = 0;
    this.isDropping = false;
    this.fader = new GainNode(context, { gain: 0 });
    this.fader.connect(context.destination);
  }

  /** From the arrival of a sample to its sounding. */
  delay() {
    const { currentTime, sampleRate, outputLatency = 0 } = this.context;
    return Math.max(this.end / sampleRate - currentTime, 0) + outputLatency;
  }

  /** What comes next does not follow on, so one fades out before the other fades in. */
  interrupt() {
    this.isDropping = true;
  }

  /** @param {boolean} hasRunDry */
  adapt(hasRunDry) {
    const now = this.context.currentTime;
    if (!hasRunDry && now < this.calmSince + CALM_SECONDS) return;
    const cushion = hasRunDry ? this.cushion * CUSHION_STEP : this.cushion / CUSHION_STEP;
    this.cushion = Math.min(Math.max(cushion, CUSHION_SECONDS.least), CUSHION_SECONDS.most);
    this.calmSince = now;
  }

  /** @param {AudioBuffer} piece */
  add(piece) {
    const { currentTime: now, sampleRate, state } = this.context;
    const waiting = this.end / sampleRate - now;
    const hasRunDry = waiting < NOTICE_SECONDS;
    const resumes = hasRunDry || this.isDropping;
    const most = this.cushion + (this.isDropping ? 0 : SURPLUS_SECONDS);
    this.isDropping = !hasRunDry && waiting > most;
    if (this.isDropping || state !== "running") return;
    this.adapt(hasRunDry && this.end > 0);
    if (hasRunDry) this.end = Math.ceil((now + this.cushion) * sampleRate);
    const from = this.end / sampleRate;
    this.end += piece.length;
    const source = new AudioBufferSourceNode(this.context, { buffer: piece });
    source.connect(this.fader);
    source.start(from);
    this.fade(from, this.end / sampleRate, resumes);
  }

  /**
   * What is scheduled always ends in a fade, which the next piece calls off if it comes in time.
   * @param {number} from @param {number} until @param {boolean} fadesIn
   */
  fade(from, until, fadesIn) {
    const { gain } = this.fader;
    if (fadesIn) gain.setValueAtTime(0, from).linearRampToValueAtTime(1, from + FADE_SECONDS);
    else gain.cancelScheduledValues(this.fadesOutAt);
    this.fadedInAt = fadesIn ? from + FADE_SECONDS : this.fadedInAt;
    this.fadesOutAt = Math.max(until - FADE_SECONDS, this.fadedInAt + 1e-4);
    gain.setValueAtTime(1, this.fadesOutAt);
    gain.linearRampToValueAtTime(0, this.fadesOutAt + FADE_SECONDS);
  }
}
