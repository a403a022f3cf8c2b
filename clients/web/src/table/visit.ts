/** Keeps a table on the start page. */
import { Refused, Team, type View } from "bid-whist-client";
import { useLayoutEffect } from "preact/hooks";
import { SEAT_WORDS } from "../cards/names";
import { forgetVisit, noteVisit } from "../memory";
import { letter, nameOf, number, otherTeam, share, teamNames, teamOf } from "./words";

function company(view: View, credential: string): string {
  const own = letter(view.seat);
  const role = own ? SEAT_WORDS[own] : credential.startsWith("host_") ? "Hosting" : "Watching";
  const others = view.players.filter(({ bot, seat }) => !bot && seat !== view.seat);
  if (others.length > 0) return `${role}, with ${others.map(({ seat }) => nameOf(view, seat)).join(", ")}`;
  return view.handNumber ? `${role}, with bots` : role;
}

function resultOf(view: View): string | undefined {
  if (!view.end) return undefined;
  const { winner } = view.end;
  const first = view.seat ? teamOf(view.seat) : winner || Team.NS;
  const score = [first, otherTeam(first)].map((team) => number(share(view.score, team))).join(" to ");
  if (!winner) return `No winner, ${score}`;
  return view.seat ? `${winner === first ? "Won" : "Lost"}, ${score}` : `${teamNames(view, winner)} won, ${score}`;
}

export function useVisit(credential: string, view: View | undefined, error: unknown): void {
  const neverPlayed = !!view?.end && !view.end.winner && view.handNumber === 0;
  const gone = error instanceof Refused || neverPlayed;
  const [words, result] = view ? [company(view, credential), resultOf(view)] : [];
  useLayoutEffect(() => {
    if (gone) forgetVisit(credential);
    else if (words) noteVisit({ token: credential, words, result });
  }, [credential, words, result, gone]);
}
