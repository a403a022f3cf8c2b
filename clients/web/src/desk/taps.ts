/** What each tap does to the notebook. Whatever is tapped, the notebook holds a hand that can be true. */

import { SEATS, type Seat, UNKNOWN } from "../cards/names";
import { playsOf } from "../replay/scene";
import type { Case } from "../replay/schema";
import {
  areAllIn,
  type Book,
  bookAsked,
  cardsPlayed,
  countHeld,
  type Entries,
  isFull,
  isNumbered,
  isSkipped,
  type Notebook,
  numberOf,
  type Slot,
  slotOf,
} from "./notebook";
import { settledBooks } from "./record";
import type { Offer, Terms } from "./terms";

const MOST_UNDONE = 200;
const SKIPPED: Book = { cards: SEATS.map(() => UNKNOWN) };

/** One step for Undo. */
function entered(notebook: Notebook, change: Partial<Entries>): Notebook {
  const { books, justTwo, numbers, left, claimer, fixing } = notebook;
  const before = { books, justTwo, numbers, left, claimer, fixing: fixing?.filling ? fixing : undefined };
  const past = [...notebook.past.slice(1 - MOST_UNDONE), before];
  return consistent({ ...notebook, fixing: undefined, releading: false, ...change, past });
}

/** Drops what the books contradict: a held card that was played, a list too long for its seat, and a late claim. */
function consistent(notebook: Notebook): Notebook {
  const played = cardsPlayed(notebook);
  const left = SEATS.flatMap((seat) => {
    const held = notebook.left[seat]?.filter((card) => !played.includes(card)) ?? [];
    return held.length > 0 && held.length <= countHeld(notebook, seat) ? [[seat, held]] : [];
  });
  return { ...notebook, left: Object.fromEntries(left), claimer: areAllIn(notebook) ? "" : notebook.claimer };
}

function unjudged(book: Book): Book {
  return { ...book, taken: undefined };
}

export function undone(notebook: Notebook): Notebook {
  const before = notebook.past.at(-1);
  // Storage drops a key whose value is undefined.
  const cleared = { ...notebook, numbers: undefined, fixing: undefined, releading: false };
  return before ? consistent({ ...cleared, ...before, past: notebook.past.slice(0, -1) }) : notebook;
}

/** The cards that a tap on the deck cannot enter now. One that is in a book can be swapped with the card to change. */
export function cardsBarred(notebook: Notebook): string[] {
  return notebook.fixing && !notebook.fixing.filling ? [] : cardsPlayed(notebook);
}

export function withCard(notebook: Notebook, card: string): Notebook {
  const { fixing } = notebook;
  const slot = slotOf(notebook);
  if (!slot || bookAsked(notebook) !== undefined || cardsBarred(notebook).includes(card)) return notebook;
  const old = notebook.books[slot.book]?.cards[slot.place] ?? UNKNOWN;
  if (old === card && fixing && !fixing.filling) return withNoFix(notebook);
  const books = notebook.books.map((book, at) => {
    const swapped = book.cards.map((each) => (each === card && card !== UNKNOWN ? old : each));
    const cards = at === slot.book ? swapped.toSpliced(slot.place, 1, card) : swapped;
    // What a card that nobody recalls may be depends on all the others.
    const isStale =
      at === slot.book || book.cards.includes(card === UNKNOWN ? "" : card) || (fixing && cards.includes(UNKNOWN));
    return isStale ? unjudged({ ...book, cards }) : book;
  });
  if (books.every(isFull)) books.push({ cards: [] });
  return entered(notebook, { books, fixing: fixing?.filling ? nextToFill(books, slot) : undefined });
}

/** On through the book, and into the next if that was skipped too. */
function nextToFill(books: readonly Book[], { book, place }: Slot): Notebook["fixing"] {
  if (place + 1 < SEATS.length) return { book, place: place + 1, filling: true };
  const next = books[book + 1];
  return next && isSkipped(next) ? { book: book + 1, place: 0, filling: true } : undefined;
}

/** A tap on a card in the list. A skipped book is filled from its lead. */
export function withFix(notebook: Notebook, { book, place }: Slot): Notebook {
  const filling = isSkipped(notebook.books[book] ?? { cards: [] });
  return { ...notebook, fixing: { book, place: filling ? 0 : place, filling }, releading: false };
}

export function withNoFix(notebook: Notebook): Notebook {
  return { ...notebook, fixing: undefined, releading: false };
}

export function withLeaderAsked(notebook: Notebook): Notebook {
  return { ...notebook, releading: true };
}

export function withLeader(notebook: Notebook, leader: Seat): Notebook {
  const asked = bookAsked(notebook);
  if (asked === undefined) return notebook;
  const books = notebook.books.map((book, at) => (at === asked ? { ...book, leader } : book));
  return entered(notebook, {
    books,
    fixing: notebook.releading && !notebook.fixing?.filling ? undefined : notebook.fixing,
  });
}

export function maySkip(notebook: Notebook): boolean {
  const { books, justTwo, fixing } = notebook;
  const book = bookAsked(notebook) ?? slotOf(notebook)?.book;
  return !justTwo && !fixing && book !== undefined && books[book]?.cards.length === 0;
}

export function withBookSkipped(notebook: Notebook): Notebook {
  if (!maySkip(notebook)) return notebook;
  return entered(notebook, { books: [...notebook.books.slice(0, -1), SKIPPED, { cards: [] }] });
}

export function withHeld(notebook: Notebook, seat: Seat, cards: string[]): Notebook {
  return entered(notebook, { left: { ...notebook.left, [seat]: cards } });
}

export function withClaimer(notebook: Notebook, claimer: Seat | ""): Notebook {
  return entered(notebook, { claimer });
}

/** Either may be 0. A later number that no longer fits is asked for again. */
export function withNumbers(notebook: Notebook, earlier: number, later: number): Notebook {
  return entered(notebook, { numbers: [earlier, later > earlier ? later : 0] });
}

/** The two books in their places in the hand, with those before them skipped. */
export function withEveryBook(notebook: Notebook): Notebook {
  if (!isNumbered(notebook)) return notebook;
  const books: Book[] = [];
  for (const [at, book] of notebook.books.filter(({ cards }) => cards.length > 0).entries()) {
    while (books.length + 1 < numberOf(notebook, at)) books.push(SKIPPED);
    books.push(book);
  }
  if (books.every(isFull)) books.push({ cards: [] });
  return entered(notebook, { books, justTwo: false, numbers: undefined });
}

/** Other terms may give the books to other cards, and other rules have another offer. */
export function withTerms(notebook: Notebook, terms: Partial<Terms>): Notebook {
  const again = <T extends Entries>(entries: T) => ({ ...entries, books: entries.books.map(unjudged) });
  const offered = terms.rules ? { offer: undefined, aces: "" } : {};
  return { ...again(notebook), ...offered, ...terms, past: notebook.past.map(again) };
}

/** Leaves out what the rules have no room for, such as jokers or a thirteenth book. Undo cannot bring that back. */
export function fitted(notebook: Notebook): Notebook {
  const { offer } = notebook;
  if (!offer) return notebook;
  const past = notebook.past.map((entries) => within(offer, entries));
  return consistent({ ...within(offer, notebook), past });
}

function within<T extends Entries>({ deck, tricks }: Offer, entries: T): T {
  const { numbers, fixing } = entries;
  const books = entries.books
    .slice(0, tricks)
    .map((book) => ({ ...book, cards: book.cards.map((card) => (deck.includes(card) ? card : UNKNOWN)) }));
  if (books.every(isFull)) books.push({ cards: [] });
  const left = Object.entries(entries.left).map(([seat, held]) => [seat, held.filter((card) => deck.includes(card))]);
  return {
    ...entries,
    books,
    left: Object.fromEntries(left),
    numbers: numbers && numbers[0] < tricks && numbers[1] <= tricks ? numbers : undefined,
    fixing: fixing && fixing.book < tricks ? fixing : undefined,
  };
}

/** Takes the card that took each book from the audit of `settledRecord(notebook)`. */
export function withAnswers(notebook: Notebook, audited: Case): Notebook {
  const asked = settledBooks(notebook).length;
  const books = notebook.books.map((book, at) => {
    if (at >= asked || book.taken !== undefined) return book;
    const trick = audited.hands[0]?.tricks[at];
    const taken = trick ? playsOf(trick).findIndex(({ seat }) => seat === trick.winner) : -1;
    return { ...book, taken: taken < 0 ? null : taken };
  });
  return consistent({ ...notebook, books });
}
