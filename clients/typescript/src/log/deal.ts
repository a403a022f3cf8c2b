// The fair deal (LOG-5 and LOG-6).

import { hmacSha256, utf8 } from "../crypto.js";

export const SEATS = ["N", "E", "S", "W"] as const;
export type SeatLetter = (typeof SEATS)[number];

export const DECK = ["BJ", "LJ", ...[..."SHDC"].flatMap((suit) => [..."AKQJT98765432"].map((rank) => rank + suit))];

/** The options that shape a deal. One that is absent has its standard value. */
export interface DealRules {
  jokers?: number;
  kitty?: boolean;
  no_trump_jokers?: string;
}

export interface Layout {
  hands: Record<SeatLetter, string[]>;
  kitty: string[];
}

export function inDeckOrder(cards: readonly string[]): string[] {
  return [...cards].sort((a, b) => DECK.indexOf(a) - DECK.indexOf(b));
}

export function deck({ jokers = 2 }: DealRules): string[] {
  return [...DECK.slice(0, jokers), ...DECK.slice(2)];
}

export function handSize({ kitty = true }: DealRules): number {
  return kitty ? 12 : 13;
}

export function hasDrawOrder(rules: DealRules): boolean {
  return rules.no_trump_jokers === "set-aside" && rules.jokers !== 0;
}

/** The players' entropy as one string, from each seat's first `player_joined`. */
export function joinEntropy(bySeat: ReadonlyMap<SeatLetter, Uint8Array>): Uint8Array {
  const parts = SEATS.map((seat) => bySeat.get(seat) ?? []);
  return Uint8Array.from(parts.flatMap((part) => [part.length, ...part]));
}

/** All the draws of one hand. */
export class Draws {
  constructor(
    private readonly secret: Uint8Array,
    private readonly entropy: Uint8Array,
  ) {}

  layout(rules: DealRules): Layout {
    const cards = this.shuffle("deal", deck(rules));
    const take = () => inDeckOrder(cards.splice(0, handSize(rules)));
    return { hands: { N: take(), E: take(), S: take(), W: take() }, kitty: inDeckOrder(cards) };
  }

  dealer(): SeatLetter {
    return this.shuffle("dealer", SEATS)[0]!;
  }

  drawOrder(rules: DealRules): string[] {
    return hasDrawOrder(rules) ? this.shuffle("draw-order", deck(rules)) : [];
  }

  shuffle<T>(label: string, items: readonly T[]): T[] {
    const list = [...items];
    const bytes = this.bytes(label);
    for (let size = list.length; size > 1; ) {
      const byte = bytes.next().value;
      if (byte >= 256 - (256 % size)) continue;
      const place = byte % size;
      size -= 1;
      [list[size], list[place]] = [list[place]!, list[size]!];
    }
    return list;
  }

  *bytes(label: string): Generator<number, never> {
    const counter = new Uint8Array(4);
    for (let block = 0; ; block++) {
      new DataView(counter.buffer).setUint32(0, block);
      yield* hmacSha256(this.secret, utf8(`${label}\0`), this.entropy, counter);
    }
  }
}
