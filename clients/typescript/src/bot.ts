// A simple bot. It only ever picks among the choices in the prompt, so it needs no rules.

import { type Bid, Direction, type Move, Trump } from "./gen/referee/v1/game_pb.js";
import type { View } from "./gen/referee/v1/view_pb.js";
import type { MoveInit } from "./table.js";

const SUITS: Partial<Record<Trump, string>> = {
  [Trump.SPADES]: "S",
  [Trump.HEARTS]: "H",
  [Trump.DIAMONDS]: "D",
  [Trump.CLUBS]: "C",
};

export function choose(view: View): MoveInit {
  const { legalMoves, discard } = view.prompt!;
  if (discard) {
    const cards = [...discard.cards].sort((a, b) => keep(view, a) - keep(view, b)).slice(0, discard.count);
    return { kind: { case: "discard", value: { cards } } };
  }
  return legalMoves.reduce((best, move) => (appeal(view, move) > appeal(view, best) ? move : best));
}

function appeal(view: View, { kind }: Move): number {
  switch (kind.case) {
    case "bid":
      return kind.value.isPass ? 0 : bidAppeal(view.hand, kind.value);
    case "declaration":
      return strength(view.hand, kind.value);
    case "card":
      return cardAppeal(view, kind.value);
    case undefined: // a move of a later release
      return -Infinity;
    default:
      return 0;
  }
}

/** Above 0 if the hand looks good for the level, and highest for the cheapest such bid. */
function bidAppeal(hand: string[], { level, direction, trump }: Bid): number {
  const ways = direction ? [direction] : [Direction.UPTOWN, Direction.DOWNTOWN];
  const trumps = trump ? [trump] : Object.keys(SUITS).map(Number);
  const best = Math.max(
    ...ways.flatMap((way) => trumps.map((suit) => strength(hand, { direction: way, trump: suit }))),
  );
  return best - level - 4;
}

/** A guess at the tricks in a hand: its trumps and its top cards. */
function strength(hand: string[], { direction, trump }: { direction: Direction; trump: Trump }): number {
  const tops = direction === Direction.DOWNTOWN ? "A2" : "AK";
  const suit = SUITS[trump];
  return hand.filter((card) => tops.includes(card[0]!) || (suit && [suit, "J"].includes(card[1]!))).length;
}

/** Once there is a contract, the view has each suit sorted best first, so the bot reads the ranks from that. */
function cardAppeal({ hand, trick }: View, card: string): number {
  const best = hand.find((held) => held[1] === card[1]) === card;
  const contests = trick.length === 0 || trick[0]!.card[1] === card[1];
  return contests && best ? 100 - hand.indexOf(card) : hand.indexOf(card);
}

/** Long suits, jokers and aces stay. */
function keep({ hand, contract }: View, card: string): number {
  const trump = SUITS[contract?.declaration?.trump ?? Trump.UNSPECIFIED];
  return card[1] === "J" || card[1] === trump || card[0] === "A"
    ? 100
    : hand.filter((held) => held[1] === card[1]).length;
}
