/** A report as the pages show it. referee/replay/case.py and script.py write it. */

import type { Seat } from "../cards/names";

export type Team = "NS" | "EW";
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

/** A hand on the score sheet. */
export interface Row {
  number: number;
  contract: string;
  outcome: string;
  books: Tally | null;
  points: Tally | null;
  score: Tally;
  /** After a renege. */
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
  kind: "log" | "typed" | "trickster" | null;
  title: string;
  verdict: "tampered" | "irregular" | "unreadable" | "unproved" | "clean";
  /** Higher for a worse verdict. */
  urgency: number;
  headline: string;
  /** What each seat is called. */
  names: Record<Seat, string>;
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
  /** From a server, for a file that is no log: its text, so that it can be mended. */
  source?: string;
}
