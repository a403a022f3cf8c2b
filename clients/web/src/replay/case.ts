/** What the pages derive from a report's data, whose types are generated into schema.ts. */

import { SEATS, type Seat } from "../cards/names";
import type { Case, Choice, Finding, HandScript, Team, Views } from "./schema";

export const TEAMS = ["NS", "EW"] as const satisfies Team[];
export type Viewer = keyof Views;
export type Books = Choice["after"];

/** What a report says of one place in the file: a finding, or an open play. */
export type Issue = Pick<Finding, "message" | "at"> & Partial<Finding>;

/** As it stood in one hand, since a substitute may have played it. */
export function during(shown: Case, hand: HandScript): Case {
  return { ...shown, names: { ...shown.names, ...hand.names } };
}

export function hasTeamNames({ sides }: Case): boolean {
  return TEAMS.some((team) => sides[team] !== team);
}

/** A log's report without the advice on flags, which a page has no use for. */
export function withoutAdvice(shown: Case): Case {
  const plain = (text: string) => shown.advice.reduce((rest, advice) => rest.replace(` ${advice}`, ""), text);
  return {
    ...shown,
    findings: shown.findings.map((finding) => ({ ...finding, message: plain(finding.message) })),
    unchecked: shown.unchecked.map(plain),
    notes: shown.notes.map(plain),
  };
}

/** In characters: what a phone's narrowest name plate holds. */
const PLATE_CHARS = 9;

/** For a name plate. A long name loses the words that it starts with in common with another, such as "Mrs.". */
export function shortName({ names }: Case, seat: Seat): string {
  const words = names[seat].split(" ");
  const shared = SEATS.map((other) =>
    other === seat ? 0 : words.findIndex((word, at) => word !== names[other].split(" ")[at]),
  );
  return names[seat].length > PLATE_CHARS ? words.slice(Math.max(...shared)).join(" ") : names[seat];
}
