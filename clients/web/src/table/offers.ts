/** The legal bids or declarations, taken apart into the questions that a player answers. */
import type { Move } from "bid-whist-client";
import { SUIT_WORDS, type Suit } from "../cards/names";
import { ACES_WORDS, DIRECTION_WORDS, TRUMP_SUITS, trumpWords } from "./words";

/** A move's answers to the questions that it is asked in, widest first. A pass has none. */
export function parts({ kind }: Move): [question: string, answer: string][] {
  if (kind.case === "declaration") {
    const { trump, direction, aces } = kind.value;
    return [
      ["Trump", trumpWords(trump) ?? ""],
      ["Direction", DIRECTION_WORDS[direction] ?? ""],
      ["Aces", ACES_WORDS[aces] ?? ""],
    ];
  }
  if (kind.case !== "bid" || kind.value.isPass) return [];
  const { level, direction, trump } = kind.value;
  const way = DIRECTION_WORDS[direction];
  return [
    ["Number", `${level}`],
    ["Kind", way ?? trumpWords(trump) ?? "with a trump"],
    ["Trump", way ? (trumpWords(trump) ?? "later") : ""],
  ];
}

export function suitIn(answer: string): Suit | undefined {
  return Object.values(TRUMP_SUITS).find((each) => SUIT_WORDS[each] === answer);
}

const answerOf = (move: Move, row: number) => parts(move)[row]?.[1] ?? "";

export function answersIn(offers: Move[], row: number): string[] {
  // From the end, since the lowest level may lack some kinds.
  return [...new Set(offers.map((move) => answerOf(move, row)).reverse())].reverse().filter(Boolean);
}

/** Of the moves with this answer in this row, the first that keeps most of the other answers of `from`. */
export function nearest(offers: Move[], from: Move, row: number, answer: string): Move | undefined {
  return parts(from).reduce(
    (left, [, kept], other) => {
      const keeping = left.filter((move) => answerOf(move, other) === kept);
      return keeping.length > 0 ? keeping : left;
    },
    offers.filter((move) => answerOf(move, row) === answer),
  )[0];
}
