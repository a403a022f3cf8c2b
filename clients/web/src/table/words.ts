/** The messages of the protocol, in the players' words. */
import {
  Aces,
  type Bid,
  type BidMade,
  type Declaration,
  Direction,
  type Move,
  type Player,
  type Tally,
  Team,
  Trump,
  type View,
  type Seat as WireSeat,
} from "bid-whist-client";
import { cardWords, SEAT_WORDS, SEATS, type Seat, SUIT_WORDS, type Suit } from "../cards/names";
import { isolated, printable } from "../ui/printable";

export function letter(seat: WireSeat): Seat | undefined {
  return SEATS[seat - 1];
}

export function wireSeat(seat: Seat): WireSeat {
  return SEATS.indexOf(seat) + 1;
}

export function playerAt(view: View, seat: Seat): Player | undefined {
  return view.players.find((player) => letter(player.seat) === seat);
}

export function nameOf(view: View, seat: Seat | WireSeat): string {
  const place = typeof seat === "string" ? seat : letter(seat);
  if (!place) return "Somebody";
  return isolated(
    printable(playerAt(view, place)?.name.trim() || (place === letter(view.seat) ? "You" : SEAT_WORDS[place])),
  );
}

/** "You take", or "Ada takes". */
export function does(view: View, seat: WireSeat, verb: string, third = `${verb}s`): string {
  return seat === view.seat ? `You ${verb}` : `${nameOf(view, seat)} ${third}`;
}

export function teamOf(seat: WireSeat): Team {
  return seat % 2 ? Team.NS : Team.EW;
}

export function isPartner(view: View, seat?: WireSeat): boolean {
  return !!seat && !!view.seat && seat !== view.seat && teamOf(seat) === teamOf(view.seat);
}

export function highBid(view: View): BidMade | undefined {
  return view.auction.findLast(({ bid }) => !bid?.isPass);
}

export function otherTeam(team: Team): Team {
  return team === Team.NS ? Team.EW : Team.NS;
}

/** The viewer's first. */
export function teams(view: View): Team[] {
  const first = view.seat ? teamOf(view.seat) : Team.NS;
  return [first, otherTeam(first)];
}

export function teamLabel(view: View, team: Team): string {
  if (view.seat) return teamOf(view.seat) === team ? "Us" : "Them";
  return team === Team.NS ? "N–S" : "E–W";
}

export function teamNames(view: View, team: Team): string {
  const seats = SEATS.filter((seat) => teamOf(wireSeat(seat)) === team);
  const others = seats.filter((seat) => wireSeat(seat) !== view.seat).map((seat) => nameOf(view, seat));
  return (others.length === 1 ? ["You", ...others] : others).join(" and ");
}

export function share(tally: Tally | undefined, team: Team): number {
  return (team === Team.NS ? tally?.ns : tally?.ew) ?? 0;
}

export function isLevel({ score }: View): boolean {
  return score?.ns === score?.ew;
}

export function listed(names: string[]): string {
  return new Intl.ListFormat("en").format(names);
}

export function number(value: number, plus = ""): string {
  return value < 0 ? `−${-value}` : `${value ? plus : ""}${value}`;
}

export function count(many: number, noun: string): string {
  return `${many} ${noun}${many === 1 ? "" : "s"}`;
}

export function duration(millis: number): string {
  return millis % 60_000 ? count(Math.round(millis / 1000), "second") : count(millis / 60_000, "minute");
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const TRUMP_SUITS: Partial<Record<Trump, Suit>> = {
  [Trump.SPADES]: "S",
  [Trump.HEARTS]: "H",
  [Trump.DIAMONDS]: "D",
  [Trump.CLUBS]: "C",
};
export const DIRECTION_WORDS: Partial<Record<Direction, string>> = {
  [Direction.UPTOWN]: "uptown",
  [Direction.DOWNTOWN]: "downtown",
};
export const ACES_WORDS: Partial<Record<Aces, string>> = { [Aces.HIGH]: "aces high", [Aces.LOW]: "aces low" };

export function trumpWords(trump: Trump): string | undefined {
  const suit = TRUMP_SUITS[trump];
  return suit ? SUIT_WORDS[suit] : trump === Trump.NO_TRUMP ? "no trump" : undefined;
}

export function bidWords(bid: Bid | undefined): string {
  if (!bid || bid.isPass) return "pass";
  return [bid.level, DIRECTION_WORDS[bid.direction], trumpWords(bid.trump)].filter(Boolean).join(" ");
}

export function declarationWords(declaration: Declaration | undefined): string {
  if (!declaration) return "";
  const { direction, trump, aces } = declaration;
  return [`${DIRECTION_WORDS[direction]} ${trumpWords(trump)}`, ACES_WORDS[aces]].filter(Boolean).join(", ");
}

function declaringWords({ direction, trump, aces }: Declaration): string {
  const named = TRUMP_SUITS[trump] ? `Make ${trumpWords(trump)} trump` : "Play no trump";
  return [named, DIRECTION_WORDS[direction], ACES_WORDS[aces]].filter(Boolean).join(", ");
}

/** As an order, for the button that makes the move. */
export function moveWords({ kind }: Move): string {
  switch (kind.case) {
    case "bid":
      return kind.value.isPass ? "Pass" : `Bid ${bidWords(kind.value)}`;
    case "declaration":
      return declaringWords(kind.value);
    case "card":
      return `Play the ${cardWords(kind.value)}`;
    case "discard":
      return "Discard the raised cards";
    case "claim":
      return "Claim the rest";
    default:
      return capital(kind.case ?? "");
  }
}
