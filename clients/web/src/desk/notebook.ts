/** A hand as the director taps it in. Who takes a book is the server's word. */

import { SEATS, type Seat, UNKNOWN } from "../cards/names";
import type { Names } from "./players";
import type { Offer, Terms } from "./terms";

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

/** A card's place in the books. */
export interface Slot {
  book: number;
  place: number;
}

/** All that Undo takes back. */
export interface Entries {
  /** The last is the book being tapped in, so it is never full. */
  books: Book[];
  /** Whether they are just two books that may prove a renege, and not the hand from its start. */
  justTwo: boolean;
  /** Which books of the hand those two were. Each is 0 until the director says. */
  numbers?: [number, number];
  /** The cards still held. */
  left: Partial<Record<Seat, string[]>>;
  claimer: Seat | "";
  /** The card to be changed. While a skipped book is `filling`, it moves on with each card. */
  fixing?: Slot & { filling: boolean };
}

export interface Notebook extends Terms, Entries {
  names: Names;
  offer?: Offer;
  /** Whether the director has asked to say who led. */
  releading: boolean;
  /** The entries before each tap, the latest last. */
  past: Entries[];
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
  justTwo: false,
  left: {},
  claimer: "",
  releading: false,
  past: [],
};

/** An unknown book stands before each, so that neither leader can be out of turn. */
const ASSUMED_NUMBERS = [2, 4] as const;

export function seatAfter(seat: Seat, places: number): Seat {
  return SEATS[(SEATS.indexOf(seat) + places) % SEATS.length] as Seat;
}

export function isFull({ cards }: Book): boolean {
  return cards.length === SEATS.length;
}

export function isSkipped(book: Book): boolean {
  return isFull(book) && book.cards.every((card) => card === UNKNOWN);
}

export function mostBooks({ justTwo, offer }: Notebook): number {
  return justTwo ? 2 : (offer?.tricks ?? Infinity);
}

export function areAllIn(notebook: Notebook): boolean {
  return notebook.books.length > mostBooks(notebook);
}

/** Of two books, one number alone is not used: an assumed one beside it could put a lead out of turn. */
export function isNumbered({ justTwo, numbers }: Notebook): boolean {
  return !justTwo || Boolean(numbers?.every(Boolean));
}

/** A book's number in the record. */
export function numberOf(notebook: Notebook, book: number): number {
  const numbers = isNumbered(notebook) ? notebook.numbers : ASSUMED_NUMBERS;
  return (notebook.justTwo && numbers?.[book]) || book + 1;
}

/** Whether the ruling rests on two books' numbers. The referee says which leads are legal only late in a hand. */
export function needsNumbers(notebook: Notebook): boolean {
  const { books, offer, trump } = notebook;
  const late = offer?.contracts.lateLeads[trump] ?? [];
  const [earlier, later] = books.map(({ cards: [lead = ""] }) => late.includes(lead));
  const [first, second] = leadersOf(notebook);
  const next = books[1]?.cards.find((_, place) => second && seatAfter(second, place) === first) ?? UNKNOWN;
  // Any other card that the leader plays afterwards shows, whatever the numbers, that the lead came too soon.
  const isShown = next !== UNKNOWN && !late.includes(next);
  return notebook.justTwo && Boolean(later || (earlier && !isShown));
}

export function leadersOf({ books, justTwo, offer, bidder }: Notebook): Leader[] {
  if (justTwo) return books.map(({ leader }) => leader ?? null);
  let next: Leader = offer && ((bidder && offer.contracts.firstLeader[bidder]) || null);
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

/** Whether every card has its player, so that the record can be judged. */
export function isPlaced(notebook: Notebook): boolean {
  return !notebook.books[firstUnled(notebook)]?.cards.length;
}

export function mayRule(notebook: Notebook): boolean {
  return isPlaced(notebook) && (isNumbered(notebook) || !needsNumbers(notebook));
}

/** Where the next card goes. There is none once the books are all in. */
export function slotOf(notebook: Notebook): Slot | undefined {
  const { books, fixing } = notebook;
  return (
    fixing ?? (areAllIn(notebook) ? undefined : { book: books.length - 1, place: books.at(-1)?.cards.length ?? 0 })
  );
}

/** The book of which the director must now say who led. No card is taken until then. */
export function bookAsked(notebook: Notebook): number | undefined {
  const { fixing, releading } = notebook;
  if (releading) return slotOf(notebook)?.book;
  const book = fixing ? fixing.book : firstUnled(notebook);
  return leadersOf(notebook)[book] === null && book < mostBooks(notebook) ? book : undefined;
}

export function cardsPlayed({ books }: Notebook): string[] {
  return books.flatMap(({ cards }) => cards).filter((card) => card !== UNKNOWN);
}

/** How many cards a seat holds where the books stop. */
export function countHeld(notebook: Notebook, seat: Seat): number {
  const { books } = notebook;
  const leader = leadersOf(notebook).at(-1);
  const hasPlayed = books.at(-1)?.cards.some((_, place) => leader && seatAfter(leader, place) === seat);
  return mostBooks(notebook) - (books.length - 1) - (hasPlayed ? 1 : 0);
}
