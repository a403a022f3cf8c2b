import { useEffect } from "preact/hooks";

/** In order of preference. */
const STARTS = [
  ".outcome .primary",
  ".tray .segments:first-child :checked",
  ".tray .deeds .primary:enabled",
  ".tray .segments input",
  ".bottom .slot:enabled:not([aria-disabled])",
];

let byKeyboard = false;
addEventListener(
  "keydown",
  () => {
    byKeyboard = true;
  },
  true,
);
addEventListener(
  "pointerdown",
  () => {
    byKeyboard = false;
  },
  true,
);

/** Whenever `turn` names a new one, takes somebody who plays by keyboard to the first thing to choose. */
export function useTurnFocus(turn: string | false): void {
  useEffect(() => {
    if (!turn || !byKeyboard || document.querySelector("dialog[open]")) return;
    STARTS.map((start) => document.querySelector<HTMLElement>(start))
      .find(Boolean)
      ?.focus();
  }, [turn]);
}
