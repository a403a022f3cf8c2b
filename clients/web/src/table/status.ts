/** The line that says what the table is waiting for. */
import { Phase, Trump, type View } from "bid-whist-client";
import type { Frame } from "./feed";
import type { Turn } from "./turn";
import { count, does, letter, nameOf, playerAt } from "./words";

function declaring(view: View, who: string): [own: string, other: string] {
  return view.winningBid?.bid?.trump === Trump.NO_TRUMP
    ? ["No trump: which way?", `${who} is naming the direction…`]
    : ["Name trump", `${who} is naming trump…`];
}

export function status({ view, taken }: Frame, own: Turn): string {
  const { phase, turn, discard, deadline } = view.prompt ?? {};
  const due = own.due && !!turn;
  const goesOn = !!view.clock || view.players.some(({ seat, bot }) => !bot && !view.away.includes(seat));
  if (view.away.includes(view.seat)) return goesOn ? "A bot plays for you" : "The game waits for you";
  if (view.away.length > 0 && !goesOn) return "Everybody is away";
  if (due && own.sent) return "On its way…";
  // A running clock must not wait for the trick to be swept up.
  if (taken && !(due && deadline)) return `${does(view, taken.winner, "take")} the book`;
  if (!turn) return "";
  const seat = letter(turn);
  if (seat && !playerAt(view, seat)) return `Waiting for somebody to sit ${nameOf(view, seat)}`;
  if (turn === view.seat && !due) return "";
  const who = nameOf(view, turn);
  const leads = view.trick.length === 0;
  const said: Partial<Record<Phase, [own: string, other: string]>> = {
    [Phase.BIDDING]: ["Your bid", `${who} is bidding…`],
    [Phase.DECLARING]: declaring(view, who),
    [Phase.DISCARDING]: [`Pick ${count(discard?.count ?? 0, "card")} to discard`, `${who} is discarding…`],
    [Phase.PLAYING]: leads ? ["Your lead", `${who} to lead…`] : ["Your turn", `${who} to play…`],
  };
  return (phase && said[phase]?.[due ? 0 : 1]) || "";
}
