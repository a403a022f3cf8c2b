import { useLayoutEffect } from "preact/hooks";
import { classes } from "../ui/classes";
import type { Move } from "./place";

const BUTTONS: readonly [move: Move, label: string, key: string, icon: string][] = [
  ["start", "Start of the hand", "Home", "M7 6v12M18 6l-6 6 6 6"],
  ["trickBack", "Previous trick", "Shift+ArrowLeft", "M12 6l-6 6 6 6M19 6l-6 6 6 6"],
  ["back", "Previous step", "ArrowLeft", "M15 6l-6 6 6 6"],
  ["next", "Next step", "ArrowRight", "M9 6l6 6-6 6"],
  ["trickNext", "Next trick", "Shift+ArrowRight", "M5 6l6 6-6 6M12 6l6 6-6 6"],
  ["end", "End of the hand", "End", "M17 6v12M6 6l6 6-6 6"],
];

const KEYS: Record<string, Move> = {
  ...Object.fromEntries(BUTTONS.map(([move, , key]) => [key, move])),
  "[": "handBack",
  "]": "handNext",
  f: "finding",
  v: "view",
};

/** The buttons that step through a hand. Their keys work wherever the focus is, unless text is being typed. */
export function Controls({ onMove }: { onMove: (move: Move) => void }) {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent) {
      const { key, target } = event;
      if (event.metaKey || event.ctrlKey !== event.altKey) return; // both at once are AltGr
      if (target instanceof Element && target.closest("textarea, input:not([type=range]), dialog")) return;
      const move = KEYS[key.length > 1 ? `${event.shiftKey ? "Shift+" : ""}${key}` : key.toLowerCase()];
      if (!move) return;
      event.preventDefault();
      onMove(move);
    }
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  }, [onMove]);

  return (
    <div class="step-buttons">
      {BUTTONS.map(([move, label, key, icon]) => (
        <button
          key={move}
          type="button"
          class={classes("button", `step-${move}`, move === "next" && "primary")}
          aria-label={label}
          aria-keyshortcuts={key}
          title={label}
          onClick={() => onMove(move)}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d={icon} />
          </svg>
        </button>
      ))}
    </div>
  );
}
