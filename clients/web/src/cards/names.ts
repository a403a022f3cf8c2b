/** Seats and cards, as the components name them. A card is rank then suit ("AS", "TD"), or "BJ" or "LJ". */

export const SEATS = ["N", "E", "S", "W"] as const;
export type Seat = (typeof SEATS)[number];
export const SEAT_WORDS: Record<Seat, string> = { N: "North", E: "East", S: "South", W: "West" };

export type Suit = "S" | "H" | "D" | "C";
export const SUIT_WORDS: Record<Suit, string> = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

const RANK_WORDS: Record<string, string> = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
const JOKER_WORDS: Record<string, string> = { BJ: "big joker", LJ: "little joker" };

/** A card that was played or held, but that nobody wrote down. */
export const UNKNOWN = "?";

export function isJoker(card: string): boolean {
  return card in JOKER_WORDS;
}

/** As a card's corner has it. */
export function rankSign(card: string): string {
  return card.charAt(0).replace("T", "10");
}

export function cardWords(card: string): string {
  if (card === UNKNOWN) return "an unknown card";
  const rank = card.charAt(0);
  return JOKER_WORDS[card] ?? `${RANK_WORDS[rank] ?? rank} of ${SUIT_WORDS[card.charAt(1) as Suit]}`;
}

const SIDES = ["bottom", "left", "top", "right"] as const;
export type Side = (typeof SIDES)[number];

/** Where a seat is drawn when `bottom` is nearest the viewer. */
export function sideOf(seat: Seat, bottom: Seat): Side {
  return SIDES[(SEATS.indexOf(seat) - SEATS.indexOf(bottom) + 4) % 4] as Side;
}
