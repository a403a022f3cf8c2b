/** The typed record that a notebook stands for. */

import { SEATS } from "../cards/names";
import { type Book, firstUnled, isNumbered, leadersOf, type Notebook, numberOf } from "./notebook";
import { playersLine } from "./players";
import { contractText, rulesLine, rulesPlayed } from "./terms";

export const ORDER_ONLY = "Nobody said which books these were. The tricks' numbers show only which came first.";

export function recordOf(notebook: Notebook): string {
  const { bidder, books, left, claimer } = notebook;
  const leaders = leadersOf(notebook);
  const lines = [
    rulesLine(rulesPlayed(notebook)),
    playersLine(notebook.names),
    // The desk knows how it writes a book. Unsaid, it would be asked wherever another reading has fewer reneges.
    "Rows: in order of play",
    "Named first: leader",
    `Contract: ${bidder} ${contractText(notebook)}`,
    !isNumbered(notebook) && `# ${ORDER_ONLY}`,
    ...books.map(
      ({ cards }, at) =>
        cards[0] && `${numberOf(notebook, at)}. ${leaders[at] ? `${leaders[at]}: ` : ""}${cards.join(" ")}`,
    ),
    ...SEATS.map((seat) => left[seat] && `Left ${seat}: ${left[seat].join(" ")}`),
    claimer && `Claim: ${claimer}`,
  ];
  return lines.flatMap((line) => (line ? `${line}\n` : [])).join("");
}

export function withLines(record: string, lines: readonly string[]): string {
  return lines.length > 0 ? `${[record.trimEnd(), ...lines].join("\n")}\n` : record;
}

/** The full books whose leaders are known. Of just two books, nothing is asked before the ruling. */
export function settledBooks(notebook: Notebook): Book[] {
  return notebook.justTwo ? [] : notebook.books.slice(0, firstUnled(notebook)); // -1 leaves out the last, which is not full
}

/** What the server is asked about while cards are tapped, if anything. It changes once a book, not once a card. */
export function settledRecord(notebook: Notebook): string {
  const books = settledBooks(notebook);
  return books.length > 0 ? recordOf({ ...notebook, books, left: {}, claimer: "" }) : "";
}
