/** A report as the pages show it. referee/replay/case.py and script.py write it. */

import type { Seat } from "../cards/names";

export const TEAMS = ["NS", "EW"] as const;
export type Team = (typeof TEAMS)[number];
export type Tally = Record<Team, number>;
export type Viewer = Seat | "open";

/** A step of a hand. */
export interface Spot {
  hand: number;
  step: number;
}

/** What a report says of one place in the file. */
export interface Point {
  message: string;
  hand?: number;
  trick?: number;
  seat?: Seat;
  card?: string;
  line?: number;
  seq?: number;
  rule?: string;
  at: Spot | null;
}

export interface Finding extends Point {
  reason: string;
  proof?: { card: string };
}

/** A card that is neither cleared nor shown to be a renege. */
export interface OpenPlay extends Point {
  hand: number;
  seat: Seat;
}

/** What a record with several readings is asked. */
export interface Question {
  line: number | null;
  message: string;
  /** Added to the record, a `line` settles it. It alone is not spelt out, so show it through `printable`. */
  answers: { label: string; line: string }[];
}

/** A hand on the score sheet. */
export interface Row {
  number: number;
  contract: string;
  outcome: string;
  /** Who sat in from this hand on, in sentences. */
  substitutes: string[];
  books: Tally | null;
  points: Tally | null;
  score: Tally;
  /** After a penalty. */
  ruled: { books: Tally | null; points: Tally | null } | null;
  rulings: string[];
  /** Whether somebody claimed the rest, and the known cards do not settle it. */
  claimOpen: boolean;
  /** What best play gives, in sentences. */
  bestPlay: string[];
}

export interface TrickScript {
  from: number;
  to: number;
  /** Seat then card, in order of play: "NAS". */
  plays: string[];
  winner?: Seat | null;
  /** Nothing tells who led. */
  unled?: boolean;
}

/** The least and the most books of the bidders, for the whole hand. They differ only if the search was cut short. */
export type Books = [number, number];

export interface Choice {
  step: number;
  legal: Record<string, Books>;
  after: Books;
  /** The books that the card cost its own team. */
  cost: number;
  better: string | null;
}

export interface BestPlay {
  team: Team;
  needs: number;
  /** From the opening lead. */
  books: Books;
  choices: Choice[];
}

export interface HandScript {
  number: number;
  dealer: Seat | null;
  /** Who played this hand, where the record says. */
  names: Partial<Record<Seat, string>>;
  /** Each step's event number. */
  seqs: number[];
  bids: [seat: Seat, bid: string, step: number][];
  tricks: TrickScript[];
  bestPlay: BestPlay | null;
  /** The track of each part of a scene. */
  shared: Record<string, number>;
  views: Record<Viewer, Record<string, number>>;
  /** Step, text, step, text: only the changes. */
  tracks: number[][];
}

export interface Case {
  file: string;
  /** Where the file holds several. */
  game?: { number: number; of: number };
  kind: "log" | "typed" | "trickster" | null;
  title: string;
  verdict: "tampered" | "irregular" | "unreadable" | "unproved" | "clean";
  /** Higher for a worse verdict. */
  urgency: number;
  headline: string;
  /** The hand's score, the winner and what a renege cost, in sentences. */
  outcome: string[];
  questions: Question[];
  /** What each seat is called. */
  names: Record<Seat, string>;
  /** What the table calls each team. */
  sides: Record<Team, string>;
  /** Every name of a player or a team, so that none is taken for a card. */
  named: string[];
  players: Partial<Record<Seat, string>>;
  findings: Finding[];
  openPlays: OpenPlay[];
  unread: { line: number; text: string }[];
  rows: Row[];
  /** The score and the winner, in words. */
  standing: string;
  proved: string[];
  unchecked: string[];
  notes: string[];
  /** Whether any hand has all its cards known. */
  solvable: boolean;
  rules: { name: string; sheet: string[]; kittyBook: string; deck: string[]; tricks: number } | null;
  hands: HandScript[];
  texts: string[];
  /** From a server, for a file that is no log: its text, so that it can be fixed. */
  source?: string;
  /** From a server, for a file with several games: this one is the worst, and these follow, as many as fit. */
  others?: Case[];
}

/** As it stood in one hand, since a substitute may have played it. */
export function during(shown: Case, hand: HandScript): Case {
  return { ...shown, names: { ...shown.names, ...hand.names } };
}

export function hasTeamNames({ sides }: Case): boolean {
  return TEAMS.some((team) => sides[team] !== team);
}
