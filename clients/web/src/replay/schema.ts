// Generated from referee/replay/schema.py by make pages. Do not edit.

export type ReplayData = Case | SharedScene | ViewerScene;
export type Verdict = "clean" | "unproved" | "irregular" | "tampered" | "unreadable";
export type Seat = "N" | "E" | "S" | "W";
export type Team = "NS" | "EW";

/**
 * One game's report, as the pages show it.
 */
export interface Case {
  file: string;
  kind: ("log" | "typed" | "trickster") | null;
  title: string;
  verdict: Verdict;
  /**
   * Higher for a worse verdict.
   */
  urgency: number;
  headline: string;
  /**
   * The hand's score, the winner and what a renege cost, in sentences.
   */
  outcome: string[];
  names: SeatTexts;
  sides: TeamNames;
  /**
   * Every name of a player or a team, so that none is taken for a card.
   */
  named: string[];
  players: {
    [k: string]: string;
  };
  findings: Finding[];
  openPlays: OpenPlay[];
  unread: UnreadText[];
  rows: Row[];
  /**
   * The score and the winner, in words.
   */
  standing: string;
  /**
   * Who won and why, in sentences. Empty while the game goes on.
   */
  ending: string[];
  proved: string[];
  unchecked: string[];
  notes: string[];
  /**
   * The sentences within those above that say what to type.
   */
  advice: string[];
  wanted: WantedCards[];
  /**
   * Whether any hand has all its cards known.
   */
  solvable: boolean;
  rules: RulesShown | null;
  questions: Question[];
  hands: HandScript[];
  texts: string[];
  game?: GameNumber;
  /**
   * From a server, for a file that is no log: its text, so that it can be fixed.
   */
  source?: string;
  /**
   * From a server, for a file with several games: this one is the worst, and these follow, as many as fit.
   */
  others?: Case[];
}
export interface SeatTexts {
  N: string;
  E: string;
  S: string;
  W: string;
}
export interface TeamNames {
  NS: string;
  EW: string;
}
export interface Finding {
  reason: string;
  rule: string;
  message: string;
  hand?: number;
  trick?: number;
  seat?: Seat;
  seq?: number;
  line?: number;
  card?: string;
  proof?: Proof;
  at: Position | null;
}
/**
 * A card that the seat held, and should have played instead.
 */
export interface Proof {
  card: string;
  place: string;
  trick?: number;
}
/**
 * A step of a hand.
 */
export interface Position {
  hand: number;
  step: number;
}
/**
 * A card that is neither cleared nor shown to be a renege.
 */
export interface OpenPlay {
  hand: number;
  trick: number;
  seat: Seat;
  card: string;
  line: number;
  message: string;
  at: Position | null;
}
export interface UnreadText {
  line: number;
  text: string;
}
/**
 * A hand on the score sheet.
 */
export interface Row {
  number: number;
  contract: string;
  outcome: string;
  /**
   * Who sat in from this hand on, in sentences.
   */
  substitutes: string[];
  books: TeamCounts | null;
  points: TeamCounts | null;
  score: TeamCounts;
  ruled: AfterPenalty | null;
  rulings: string[];
  /**
   * Whether the game was over before it.
   */
  late: boolean;
  /**
   * What a renege cost, without the figures that `why` gives. Empty if there was no ruling.
   */
  penalty: string;
  /**
   * How the books that stand come to the points. Empty if none were scored.
   */
  why: string;
  reneges: TeamCounts;
  /**
   * What best play gives, in sentences.
   */
  bestPlay: string[];
}
export interface TeamCounts {
  NS: number;
  EW: number;
}
export interface AfterPenalty {
  books: TeamCounts | null;
  points: TeamCounts | null;
}
/**
 * A seat whose unplayed cards would settle a play or a claim.
 */
export interface WantedCards {
  hand: number;
  seat: Seat;
  name: string;
  count: number;
  known: string[];
  possible: string[];
  /**
   * The record has a line for them already, and may have only one.
   */
  listed: boolean;
  /**
   * With the cards and `after`, the line to add at the end of the file. Like an answer's, it is not escaped.
   */
  before: string;
  after: string;
}
export interface RulesShown {
  name: string;
  sheet: string[];
  kittyBook: string;
  deck: string[];
  tricks: number;
  books: number;
  target: number;
  contracts: ContractChoices;
}
/**
 * The contracts that break no rule.
 */
export interface ContractChoices {
  /**
   * For each trump.
   */
  levels: {
    [k: string]: number[];
  };
  /**
   * For each direction in which they may rank either way.
   */
  aces: {
    [k: string]: AcesChoice[];
  };
  /**
   * For each bidder, unless it depends on who dealt.
   */
  firstLeader: {
    [k: string]: Seat;
  };
  /**
   * For each trump that has any, the cards that may be led only from a hand with no others. Whether such a
   * lead is legal depends on how many cards are left, and so on the trick's number. No other play does.
   */
  lateLeads: {
    [k: string]: string[];
  };
}
export interface AcesChoice {
  rank: string;
  /**
   * Whether the rules have aces so, unless somebody says otherwise.
   */
  usual: boolean;
  /**
   * What it adds to the contract.
   */
  declared: string;
  /**
   * What it changes in the rules.
   */
  options: {
    [k: string]: string;
  };
}
/**
 * What a record with several readings is asked.
 */
export interface Question {
  line: number | null;
  message: string;
  answers: Answer[];
}
export interface Answer {
  label: string;
  /**
   * Added to the record, it settles the question. It alone is not escaped, so show it through `printable`.
   */
  line: string;
}
export interface HandScript {
  number: number;
  dealer: Seat | null;
  /**
   * Who played this hand, where the record says.
   */
  names: {
    [k: string]: string;
  };
  /**
   * Each step's event number.
   */
  seqs: number[];
  /**
   * Seat, bid and step.
   */
  bids: [Seat, string, number][];
  tricks: TrickScript[];
  bestPlay: BestPlay | null;
  /**
   * The track of each part of a `SharedScene`.
   */
  shared: {
    [k: string]: number;
  };
  views: Views;
  /**
   * Step, text, step, text: only the changes.
   */
  tracks: number[][];
}
export interface TrickScript {
  from: number;
  plays: string[];
  to: number;
  unled?: boolean;
  winner?: Seat | null;
}
export interface BestPlay {
  team: Team;
  needs: number;
  /**
   * The least and the most books of the bidders, from the opening lead.
   *
   * @minItems 2
   * @maxItems 2
   */
  books: [number, number];
  choices: Choice[];
}
export interface Choice {
  step: number;
  legal: {
    /**
     * @minItems 2
     * @maxItems 2
     */
    [k: string]: [number, number];
  };
  /**
   * @minItems 2
   * @maxItems 2
   */
  after: [number, number];
  /**
   * The books that the card cost its own team.
   */
  cost: number;
  better: string | null;
}
/**
 * For each viewer, the track of each part of a `ViewerScene`.
 */
export interface Views {
  open: {
    [k: string]: number;
  };
  N: {
    [k: string]: number;
  };
  E: {
    [k: string]: number;
  };
  S: {
    [k: string]: number;
  };
  W: {
    [k: string]: number;
  };
}
/**
 * Where a file holds several games.
 */
export interface GameNumber {
  number: number;
  of: number;
}
/**
 * What every viewer sees at one step. A part that does not apply is empty.
 */
export interface SharedScene {
  turn: Seat | "";
  toDo: string;
  bidder: Seat | "";
  contract: string;
  needs: string;
  /**
   * A number for each team, with a space between.
   */
  books: string;
  /**
   * A number for each team, with a space between.
   */
  score: string;
  /**
   * Whether `score` counts this hand yet.
   */
  scoreIs: "before" | "after";
  stopped: string;
  byBot: string;
}
/**
 * What one viewer sees at one step. Each seat's hand and each pile is cards with spaces between.
 */
export interface ViewerScene {
  N: string;
  E: string;
  S: string;
  W: string;
  kitty: string;
  discards: string;
  /**
   * Swaps with commas between, each a seat, a joker and the card drawn.
   */
  aside: string;
  said: string;
  playable: string;
  moves: string;
}
