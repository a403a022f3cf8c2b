import "./card.css";
import type { Suit } from "./names";
import { SUIT_SHAPES } from "./shapes";

/** A suit's sign inside a card's drawing. */
export function Pip({
  suit,
  x,
  y,
  size,
  turned,
}: {
  suit: Suit;
  x: number;
  y: number;
  size: number;
  turned?: boolean;
}) {
  return <path d={SUIT_SHAPES[suit]} transform={`translate(${x} ${y}) scale(${(turned ? -size : size) / 20})`} />;
}

/** A suit's sign in a line of text. It is silent, so put the suit's name beside it. */
export function SuitSign({ suit }: { suit: Suit }) {
  return (
    <svg class={`suit-sign suit-${suit}`} viewBox="-11 -11 22 22" aria-hidden="true">
      <path d={SUIT_SHAPES[suit]} />
    </svg>
  );
}
