/** The players' names, as a record can hold them. */

import { SEAT_WORDS, SEATS, type Seat } from "../cards/names";

export type Names = Partial<Record<Seat, string>>;

export const MOST_NAME_CHARS = 30;

const HEADINGS = /^(hand|bidder|bid|books)$/;
const CONTRACT_WORDS = /^[nesw]?(\d|uptown|downtown|spades|hearts|diamonds|clubs|no|trump|aces|high|low)+$/;

/** Without the signs that mean something in a record. It is empty for a seat with no name. */
export function writtenName(names: Names, seat: Seat): string {
  const words = names[seat]?.normalize("NFKC").match(/[\p{L}\p{N}\p{So}][\p{L}\p{M}\p{N}\p{So}.'’-]*|&/gu) ?? [];
  const name = [...words.join(" ")]
    .slice(0, MOST_NAME_CHARS)
    .join("")
    .replace(/[. ]+$/, "");
  const bare = name.replace(/[&.'’ -]/g, "").toLowerCase();
  const named = SEATS.find((each) => [each, SEAT_WORDS[each]].some((word) => word.toLowerCase() === bare));
  if (!bare || named === seat) return "";
  // Alone, it would be read as another seat, a part of the contract, or a heading on a score sheet.
  return named || CONTRACT_WORDS.test(bare) || HEADINGS.test(bare) ? `Player ${name}` : name;
}

/** As the report has it, where two players with one name are told apart by their seats. */
export function nameOf({ names }: { names: Names }, seat: Seat): string {
  const name = writtenName(names, seat);
  const isShared = SEATS.some(
    (other) => other !== seat && writtenName(names, other).toLowerCase() === name.toLowerCase(),
  );
  return name && isShared ? `${name} (${seat})` : name || SEAT_WORDS[seat];
}

/** Each by its seat's letter, or else "N" further down could be Nat, and "W Brown" could be West. */
export function playersLine(names: Names): string {
  const named = SEATS.filter((seat) => writtenName(names, seat));
  return named.length > 0 ? `Players: ${named.map((seat) => `${seat}=${writtenName(names, seat)}`).join(", ")}` : "";
}
