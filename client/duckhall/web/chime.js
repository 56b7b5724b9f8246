// Two soft notes for the start of the player's turn, and the button that mutes them.

import { h } from "./dom.js";
import { art, shape } from "./duck.js";
import { recall, remember } from "./saved.js";

/** E5, then A5. */
const NOTES_HZ = [659.25, 880];
const NOTE_GAP_S = 0.13;
const FADE_S = 0.6;
const VOLUME = 0.07;

/** @type {AudioContext | undefined} */
let audio;

const muted = () => recall("muted") === "yes";

/** Browsers let a page start its audio only during a gesture, and phones suspend it again at will. */
function allowAudio() {
  if (muted()) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {}); // a machine may have no sound at all
}

export function chime() {
  if (muted() || audio?.state !== "running") return;
  for (const [index, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + index * NOTE_GAP_S;
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(0, start);
    envelope.gain.linearRampToValueAtTime(VOLUME, start + 0.01);
    envelope.gain.exponentialRampToValueAtTime(VOLUME / 1000, start + FADE_S);
    const note = new OscillatorNode(audio, { frequency });
    note.connect(envelope).connect(audio.destination);
    note.start(start);
    note.stop(start + FADE_S);
  }
}

/** @param {import("./main.js").Page} page */
export function muteButton(page) {
  const onclick = () => {
    remember("muted", muted() ? "" : "yes");
    page.redraw();
  };
  const label = muted() ? "Unmute the turn chime" : "Mute the turn chime";
  const sign = muted() ? "M16 9l6 6m0-6-6 6" : "M16 9q2.5 3 0 6m3.5-9q5 6 0 12";
  return h(
    "button.button.small.icon",
    { onclick, "aria-label": label, title: label },
    art("0 0 24 24", shape("M2 9h4l6-5v16l-6-5H2z", "var(--ink)"), shape(sign)),
  );
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, allowAudio);
