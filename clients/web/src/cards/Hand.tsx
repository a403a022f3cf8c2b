import "./hand.css";
import { useRef } from "preact/hooks";
import { classes } from "../ui/classes";
import { Card, type CardProps } from "./Card";

export interface HandCard extends CardProps {
  /** Whether it can be picked, in a hand that has `onPick`. */
  enabled?: boolean;
  /** Whether it stands out of the fan. Give it for every card of a hand in which cards are toggled. */
  raised?: boolean;
  /** Whether it has been played, and is on its way to the table. */
  leaving?: boolean;
}

export interface HandProps {
  /** For a screen reader: "Your cards". */
  label: string;
  cards: readonly HandCard[];
  /** So many more, face down. */
  hidden?: number;
  /** A dim card can still be tapped, so that the player can be told why not, but the keys pass over it. */
  onPick?: (card: string, byTouch: boolean) => void;
}

/** A fan as wide as its parent. It breaks into rows of `--per-row` cards. */
export function Hand({ label, cards, hidden = 0, onPick }: HandProps) {
  // Safari reports a tap's click as a mouse's.
  const touched = useRef(false);
  const count = cards.length + hidden;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for forms, and most hands are only looked at
    <div
      class={classes("hand", cards.length === 0 && "closed")}
      role="group"
      aria-label={hidden ? `${label}: ${hidden} face down` : label}
    >
      <div class="fan" style={{ "--count": count || 1, "--half": Math.ceil(count / 2) || 1 }}>
        {cards.map(({ enabled, raised, leaving, ...face }, place) => {
          const { card } = face;
          return onPick && card ? (
            <button
              key={card}
              type="button"
              class={classes("slot", raised && "raised", leaving && "leaving")}
              disabled={!enabled}
              aria-pressed={raised}
              aria-disabled={face.dim || undefined}
              tabIndex={face.dim ? -1 : undefined}
              onPointerDown={(event) => {
                touched.current = event.pointerType === "touch";
              }}
              onClick={(event) => onPick(card, touched.current && event.detail > 0)}
              onKeyDown={moveFocus}
            >
              <Card {...face} />
            </button>
          ) : (
            <span key={`${card} ${place}`} class={classes("slot", raised && "raised")}>
              <Card {...face} />
            </span>
          );
        })}
        {Array.from({ length: hidden }, (_, place) => (
          <span key={place} class="slot" aria-hidden="true">
            <Card />
          </span>
        ))}
      </div>
    </div>
  );
}

function moveFocus(event: KeyboardEvent) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  const from = event.currentTarget as HTMLElement;
  const choices = [...(from.parentElement?.querySelectorAll<HTMLElement>("button:enabled:not([aria-disabled])") ?? [])];
  choices.at((choices.indexOf(from) + step) % choices.length)?.focus();
  event.preventDefault();
}
