/** A hand's rules and contract. Which contracts there are is the server's word. */

import type { Seat } from "../cards/names";
import type { AcesChoice, Case, RulesShown } from "../replay/schema";
import type { RulesChoice } from "../start/HouseRules";

/** All that a picker shows. The rules may allow fewer. */
export const LEVELS = [1, 2, 3, 4, 5, 6, 7];

export interface Terms {
  rules: RulesChoice;
  bidder: Seat | "";
  level: number;
  /** "uptown" or "downtown". */
  direction: string;
  /** A suit, such as "spades", or "no trump". */
  trump: string;
  /** "high" or "low". If it is empty, they rank as the rules say. */
  aces: string;
}

/** What there is to choose from under the rules. */
export type Offer = Pick<RulesShown, "deck" | "tricks" | "contracts">;

type Offered = Terms & { offer?: Offer };

export function rulesLine({ preset, options }: RulesChoice): string {
  return `Rules: ${[preset, ...Object.entries(options).map(([option, value]) => `${option}=${value}`)].join(", ")}`;
}

/** The shortest record whose report has an `Offer`. */
export function offerRecord(rules: RulesChoice): string {
  return `${rulesLine(rules)}\nBids: all pass\n`;
}

/** From the report on an `offerRecord`. An option that was left blank is not read, and must not pass for the usual. */
export function rulesIn({ rules, unread }: Case): RulesShown | null {
  return unread.length > 0 ? null : rules;
}

export function acesOffered({ offer, direction }: Offered): AcesChoice[] {
  return offer?.contracts.aces[direction] ?? [];
}

export function acesChosen(terms: Offered): AcesChoice | undefined {
  return acesOffered(terms).find(({ rank, usual }) => (terms.aces ? rank === terms.aces : usual));
}

/** Why the books cannot be tapped in yet. It is empty if they can. */
export function lackOf(terms: Offered): string {
  const { offer, bidder, level, direction, trump } = terms;
  if (!(bidder && level && direction && trump)) return "Answer the questions above.";
  if (!offer) return "The referee is reading the rules…";
  if (!offer.contracts.levels[trump]?.includes(level)) return `These rules have no bid of ${level} in ${trump}.`;
  return acesOffered(terms).length > 0 && !acesChosen(terms) ? "Say where the aces rank." : "";
}

export function contractText(terms: Offered): string {
  return [terms.level, terms.direction, terms.trump, acesChosen(terms)?.declared].filter(Boolean).join(" ");
}

/** With any house rule that the choice of aces implies. */
export function rulesPlayed(terms: Offered): RulesChoice {
  return { ...terms.rules, options: { ...terms.rules.options, ...acesChosen(terms)?.options } };
}
