/** A hand as the director taps it in, and the record that it writes. Who takes a book is the server's word. */

import { SEAT_WORDS, SEATS, type Seat, UNKNOWN } from "../cards/names";
import { playsOf, sceneAt } from "../replay/scene";
import type { Case } from "../replay/schema";
import type { RulesChoice } from "../start/HouseRules";

/** A seat; or null, where only the director can tell; or undefined, while the server has yet to. */
export type Leader = Seat | null | undefined;

export interface Book {
  /** In order of play. */
  cards: string[];
  /** Only where the director has said who led. */
  leader?: Seat;
  /** Which of the cards took the book: null if nothing tells, and undefined until the server is asked. */
  taken?: number | null;
}

export interface Terms {
  rules: RulesChoice;
  bidder: Seat | "";
  level: number;
  direction: string;
  trump: string;
  aces: string;
}

export interface Notebook extends Terms {
  names: Partial<Record<Seat, string>>;
  /** The last is the book being tapped in, so it is never full. */
  books: Book[];
  firstLeader?: Leader;
  /** The cards still held. */
  left: Partial<Record<Seat, string[]>>;
  claimer: Seat | "";
}

/** A card's place in the books. */
export interface Slot {
  book: number;
  place: number;
}

export const BLANK: Notebook = {
  rules: { preset: "standard", options: {} },
  bidder: "",
  level: 0,
  direction: "",
  trump: "",
  aces: "",
  names: {},
  books: [{ cards: [] }],
  left: {},
  claimer: "",
};

export function hasContract({ bidder, level, direction, trump }: Terms): boolean {
  return Boolean(bidder && level && direction && trump);
}

export function contractText({ level, direction, trump, aces }: Terms): string {
  return `${level} ${direction} ${trump}${aces && direction === "downtown" ? ` aces ${aces}` : ""}`;
}

/** Without the signs that part or end the words of a record's line. */
export function nameOf({ names }: Notebook, seat: Seat): string {
  return names[seat]?.replace(/[\s,;:#=]+/g, " ").trim() || SEAT_WORDS[seat];
}

export function seatAfter(seat: Seat, places: number): Seat {
  return SEATS[(SEATS.indexOf(seat) + places) % SEATS.length] as Seat;
}

export function isFull({ cards }: Book): boolean {
  return cards.length === SEATS.length;
}

export function isSkipped(book: Book): boolean {
  return isFull(book) && book.cards.every((card) => card === UNKNOWN);
}

export function leadersOf({ books, firstLeader }: Notebook): Leader[] {
  let next = firstLeader;
  return books.map((book) => {
    const leader = book.leader ?? next;
    if (isSkipped(book) || book.taken === null) next = null;
    else next = leader && (book.taken === undefined ? undefined : seatAfter(leader, book.taken));
    return leader;
  });
}

/** The first book whose leader is wanted and not known. It is -1 if there is none. */
export function firstUnled(notebook: Notebook): number {
  const leaders = leadersOf(notebook);
  return notebook.books.findIndex((book, at) => !leaders[at] && !isSkipped(book));
}

export function recordOf(notebook: Notebook): string {
  const { rules, bidder, books, left, claimer } = notebook;
  const leaders = leadersOf(notebook);
  const options = Object.entries(rules.options).map(([option, value]) => `${option}=${value}`);
  const named = SEATS.filter((seat) => nameOf(notebook, seat) !== SEAT_WORDS[seat]);
  const lines = [
    `Rules: ${[rules.preset, ...options].join(", ")}`,
    // Each by its seat's letter, or else "N" further down could be Nat, and "W Brown" could be West.
    named.length > 0 && `Players: ${named.map((seat) => `${seat}=${nameOf(notebook, seat)}`).join(", ")}`,
    // The desk knows how it writes a book. Unsaid, it would be asked wherever another reading has fewer reneges.
    "Rows: in order of play",
    "Named first: leader",
    `Contract: ${bidder} ${contractText(notebook)}`,
    ...books.map(
      ({ cards }, at) => cards[0] && `${at + 1}. ${leaders[at] ? `${leaders[at]}: ` : ""}${cards.join(" ")}`,
    ),
    ...SEATS.map((seat) => leftLine(seat, left[seat] ?? [])),
    claimer && `Claim: ${claimer}`,
  ];
  return lines.flatMap((line) => (line ? `${line}\n` : [])).join("");
}

export function withLines(record: string, lines: readonly string[]): string {
  return lines.length > 0 ? `${[record.trimEnd(), ...lines].join("\n")}\n` : record;
}

export function leftLine(seat: Seat, cards: readonly string[]): string {
  return cards.length > 0 ? `Left ${seat}: ${cards.join(" ")}` : "";
}

/** What the server is asked about while cards are tapped. It changes once a book, not once a card. */
export function settledPart(notebook: Notebook): Notebook {
  const books = notebook.books.slice(0, firstUnled(notebook)); // -1 leaves out the last, which is not full
  return { ...notebook, books, left: {}, claimer: "" };
}

/** Takes the first leader, and the card that took each book, from the audit of `settledPart(notebook)`. */
export function withAnswers(notebook: Notebook, audited: Case): Notebook {
  const [hand] = audited.hands;
  const asked = settledPart(notebook).books.length;
  const books = notebook.books.map((book, at) => {
    if (at >= asked || book.taken !== undefined) return book;
    const trick = hand?.tricks[at];
    const taken = trick ? playsOf(trick).findIndex(({ seat }) => seat === trick.winner) : -1;
    return { ...book, taken: taken < 0 ? null : taken };
  });
  const leader = hand && asked === 0 ? sceneAt(audited, hand, Infinity, "open").turn || null : undefined;
  return { ...notebook, books, firstLeader: notebook.firstLeader ?? leader };
}

/** Other terms may give the books to other cards. */
export function withTerms(notebook: Notebook, terms: Partial<Terms>): Notebook {
  const books = notebook.books.map((book) => ({ ...book, taken: undefined }));
  return { ...notebook, ...terms, books, firstLeader: undefined };
}

export function nextSlot({ books }: Notebook): Slot {
  return { book: books.length - 1, place: books.at(-1)?.cards.length ?? 0 };
}

export function withCard(notebook: Notebook, { book, place }: Slot, card: string): Notebook {
  const books = notebook.books.map((each, at) =>
    at === book ? { leader: each.leader, cards: each.cards.toSpliced(place, 1, card) } : each,
  );
  if (books.every(isFull)) books.push({ cards: [] });
  const left = Object.entries(notebook.left).map(([seat, held]) => [seat, held.filter((each) => each !== card)]);
  return { ...notebook, books, left: Object.fromEntries(left) };
}

export function withLeader(notebook: Notebook, book: number, leader: Seat): Notebook {
  return { ...notebook, books: notebook.books.map((each, at) => (at === book ? { ...each, leader } : each)) };
}

export function withBookSkipped(notebook: Notebook): Notebook {
  const skipped = { cards: SEATS.map(() => UNKNOWN) };
  return { ...notebook, books: [...notebook.books.slice(0, -1), skipped, { cards: [] }] };
}

/** Takes back the last tap: a card, a leader or a skipped book. */
export function undone(notebook: Notebook): Notebook {
  const books = [...notebook.books];
  let last = books.pop();
  if (last?.cards.length === 0) last = last.leader ? undefined : books.pop();
  const kept = last && !isSkipped(last) ? { leader: last.leader, cards: last.cards.slice(0, -1) } : { cards: [] };
  return { ...notebook, books: [...books, kept] };
}
