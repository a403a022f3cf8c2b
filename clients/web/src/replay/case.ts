/** What the pages derive from a report's data, whose types are generated into schema.ts. */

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
