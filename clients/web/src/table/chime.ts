/** A sound and a vibration when the viewer's turn comes. */
import { useEffect } from "preact/hooks";
import { memory } from "../memory";

const NOTES_HERTZ = [660, 880];
const NOTE_SECONDS = 0.12;
const VIBRATION_MILLIS = 80;
const AWAKE_MILLIS = 1000;

let audio: AudioContext | undefined;
let sleeping: ReturnType<typeof setTimeout> | undefined;
let touched = false;

// A browser allows both only on a page that has been touched, and Safari wakes its audio only during the touch.
for (const gesture of ["click", "keydown"]) {
  addEventListener(
    gesture,
    () => {
      touched = true;
      if (!audio && document.querySelector(".game, .seats") && memory.chime.get()) wakeAudio();
    },
    true,
  );
}

function wakeAudio(): AudioContext | undefined {
  if ("AudioContext" in window) audio ??= new AudioContext();
  audio?.resume().catch(() => {});
  // Audio that is awake drains a phone's battery, even in silence.
  clearTimeout(sleeping);
  sleeping = setTimeout(() => audio?.suspend().catch(() => {}), AWAKE_MILLIS);
  return audio;
}

function sound(output: AudioContext): void {
  for (const [place, frequency] of NOTES_HERTZ.entries()) {
    const start = output.currentTime + place * NOTE_SECONDS;
    const end = start + 2 * NOTE_SECONDS;
    const note = new OscillatorNode(output, { frequency });
    const volume = new GainNode(output);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, end);
    note.connect(volume).connect(output.destination);
    note.start(start);
    note.stop(end);
  }
}

export function useChime(onTurn: boolean): void {
  useEffect(() => {
    if (!onTurn || !touched || !memory.chime.get()) return;
    navigator.vibrate?.(VIBRATION_MILLIS);
    const output = wakeAudio();
    if (output) sound(output);
  }, [onTurn]);
}
