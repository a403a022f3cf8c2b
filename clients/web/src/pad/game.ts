/** A game as it is written on the pad, and the score sheet that stands for it. It holds no rules. */

import { SEAT_WORDS, SEATS, type Seat } from "../cards/names";
import { type Names, nameOf, playersLine, writtenName } from "../desk/players";
import type { Ruled } from "../desk/Settle";
import { rulesLine } from "../desk/terms";
import { TEAMS } from "../replay/case";
import type { RulesShown, Team, TeamCounts } from "../replay/schema";
import type { RulesChoice } from "../start/HouseRules";
import { capital, count, listed } from "../table/words";
import { isolated } from "../ui/printable";

export const NO_TRUMP = "no trump";

export interface Hand {
  misdeal: boolean;
  bidder: Seat | "";
  level: number;
  /** "uptown", "downtown" or "no trump". */
  kind: string;
  /** The bidders', before any penalty. It is -1 until they are entered. */
  books: number;
  reneges: TeamCounts;
  /** What the card picker found each time, such as "Bo reneged". */
  rulings: string[];
}

/** What the referee says of the rules, so that the pad offers only what they allow. */
export type Offer = Pick<RulesShown, "books" | "target" | "kittyBook" | "contracts">;

export interface Game {
  names: Names;
  rules: RulesChoice;
  /** Whether it has no target, and goes on until time is called. */
  timed: boolean;
  /** Undefined until the referee has been asked, and null if the rules do not go together. */
  offer?: Offer | null;
  round: string;
  table: string;
  /** As in 2025-03-14. It is empty until the game is started. */
  day: string;
  hands: Hand[];
  timeCalled: boolean;
  /** The next hand, as far as it has been tapped in. */
  next: Hand;
  /** An earlier hand, while it is corrected. */
  fixing?: { at: number; hand: Hand };
}

export const BLANK_HAND: Hand = {
  misdeal: false,
  bidder: "",
  level: 0,
  kind: "",
  books: -1,
  reneges: { NS: 0, EW: 0 },
  rulings: [],
};

export const BLANK_GAME: Game = {
  names: {},
  rules: { preset: "standard", options: {} },
  timed: false,
  round: "",
  table: "",
  day: "",
  hands: [],
  timeCalled: false,
  next: BLANK_HAND,
};

export function seatsOf(team: Team): Seat[] {
  return SEATS.filter((seat) => team.includes(seat));
}

export function teamOf(seat: Seat): Team {
  return "NS".includes(seat) ? "NS" : "EW";
}

export function teamName(game: Game, team: Team): string {
  return seatsOf(team)
    .map((seat) => nameOf(game, seat))
    .join(" & ");
}

export function hasRenege({ reneges }: Hand): boolean {
  return TEAMS.some((team) => reneges[team] > 0);
}

/** As in "1 renege by Bo & Di". It is empty if the hand has none. */
export function renegesText(game: Game, { reneges }: Hand): string {
  const offenders = TEAMS.filter((team) => reneges[team] > 0);
  return listed(offenders.map((team) => `${count(reneges[team], "renege")} by ${isolated(teamName(game, team))}`));
}

export function isBegun(hand: Hand): boolean {
  return Boolean(hand.bidder || hand.level || hand.kind) || hand.books >= 0 || hasRenege(hand);
}

export function isPlayed({ hands }: Game): boolean {
  return hands.some(({ misdeal }) => !misdeal);
}

/** Time cannot stand called on a game in which nothing was played. */
export function withHands(game: Game, hands: Hand[]): Game {
  return { ...game, hands, timeCalled: game.timeCalled && isPlayed({ ...game, hands }) };
}

/** The ruling's reneges are added to the hand's, or else replace them. */
export function withRuling(hand: Hand, { terms, reneges, books, headline }: Ruled, adds: boolean): Hand {
  const { bidder, level, direction, trump } = terms;
  const team = bidder && teamOf(bidder);
  const counted = hand.bidder && teamOf(hand.bidder) === team ? hand.books : BLANK_HAND.books;
  const kept = adds ? hand : BLANK_HAND;
  return {
    misdeal: false,
    bidder,
    level,
    kind: trump === NO_TRUMP ? trump : direction,
    books: books && team ? books[team] : counted,
    reneges: { NS: kept.reneges.NS + reneges.NS, EW: kept.reneges.EW + reneges.EW },
    rulings: [...kept.rulings, headline],
  };
}

/** The same players and rules, in the next round if this game was in one. */
export function nextGame({ names, rules, timed, offer, round, table }: Game): Game {
  return { ...BLANK_GAME, names, rules, timed, offer, table, round: round && `${Number(round) + 1}` };
}

export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function titleOf({ round, table }: Game): string {
  return capital([round && `round ${round}`, table && `table ${table}`].filter(Boolean).join(", "));
}

export function rulesOf({ rules, timed }: Game): RulesChoice {
  return timed ? { ...rules, options: { ...rules.options, target: "0" } } : rules;
}

/** A score sheet, in the parts that can change by themselves. */
export interface Sheet {
  head: string;
  hands: string[];
  end: string;
}

export function sheetOf(game: Game): Sheet {
  const { preset, options } = rulesOf(game);
  // With the target and the count stated, no sheet can be read in two ways.
  const stated = game.offer ? { ...options, target: `${game.offer.target}` } : options;
  const head = lines(
    titleOf(game),
    rulesLine({ preset, options: stated }),
    playersLine(game.names),
    "Count: all books",
    row("Hand", "Bidder", "Bid", "Books"),
  );
  return {
    head,
    hands: game.hands.map((hand, at) => handLines(game, hand, at)),
    end: lines(game.timeCalled && "Ended: time"),
  };
}

export function textOf({ head, hands, end }: Sheet): string {
  return [head, ...hands, end].join("");
}

/** The day tells a tally that the same round of another evening is another game. */
export function fileNameOf(game: Game): string {
  const pairs = TEAMS.map((team) =>
    seatsOf(team)
      .map((seat) => writtenName(game.names, seat).match(/\p{L}[\p{L}\p{M}]*/gu) ?? [])
      .map((words) => words.join("").slice(0, 16))
      .filter(Boolean)
      .join("-"),
  );
  const parts = [game.day, titleOf(game), pairs.filter(Boolean).join(" v ") || "Bid Whist"];
  return `${parts.filter(Boolean).join(", ")}.txt`; // without the commas, "table 3 May" would hold a date
}

/** Beside a Mr. West, the word "West" could mean him. */
function seatText({ names }: Game, seat: Seat): string {
  const word = SEAT_WORDS[seat];
  return SEATS.some((each) => writtenName(names, each).toLowerCase().includes(word.toLowerCase())) ? seat : word;
}

function handLines(game: Game, { misdeal, bidder, level, kind, books, reneges }: Hand, at: number): string {
  if (misdeal || !bidder) return lines(row(`${at + 1}`, "misdeal"));
  return lines(
    row(`${at + 1}`, seatText(game, bidder), `${level} ${kind}`, `${books}`),
    ...TEAMS.map(
      (team) => reneges[team] > 0 && `Renege: ${team}${reneges[team] > 1 ? `, ${reneges[team]} times` : ""}`,
    ),
  );
}

function row(number: string, bidder: string, bid = "", books = ""): string {
  return `${number.padEnd(4)}  ${bidder.padEnd(6)}  ${bid.padEnd(10)}  ${books}`.trimEnd();
}

function lines(...texts: (string | false)[]): string {
  return texts.map((text) => (text ? `${text}\n` : "")).join("");
}
