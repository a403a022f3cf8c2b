import type { Table, View } from "bid-whist-client";
import { type Hosting, memory } from "../memory";
import { referee } from "../server";
import { Button } from "../ui/Button";
import { useAction, usePolled } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { listed, nameOf, share, teamLabel, teams } from "./words";

/** The same role's token in the next game. */
async function nextToken(token: string): Promise<string> {
  return (await referee.table(token).rematchProgress()).token;
}

async function goToRematch(table: Table, view: View, hosting?: Hosting): Promise<void> {
  const next = view.seat ? await table.rematch() : undefined;
  // Only the first ticket has the entropy that counted.
  if (next && !memory.ticket(next.token).get()) memory.ticket(next.token).set(next.ticket);
  if (hosting) {
    const { gameId, token: hostToken } = await referee.table(hosting.hostToken).rematchProgress();
    const spectatorToken = hosting.spectatorToken && (await nextToken(hosting.spectatorToken));
    const stored = memory.hosting(gameId);
    stored.set({ hostToken, spectatorToken, invites: {}, ...stored.get() });
  }
  location.hash = next?.token ?? (await nextToken(table.token));
}

/** Who has accepted the rematch of a game that is over, and the way there. */
export function Rematch({ table, view, hosting }: { table: Table; view: View; hosting?: Hosting }) {
  const { run, busy, error } = useAction();
  const { value: { accepted = [], token = "" } = {} } = usePolled(() => table.rematchProgress());
  const others = accepted.filter((seat) => seat !== view.seat).map((seat) => nameOf(view, seat));
  const undecided = view.seat > 0 && !accepted.includes(view.seat);
  return (
    <>
      <div role="status" class="rematch-news">
        {others.length > 0 && `${listed(others)} ${others.length > 1 ? "want" : "wants"} a rematch.`}
      </div>
      <Problem error={error} />
      {(view.seat > 0 || token) && (
        <Button kind="primary" disabled={busy} onClick={() => run(() => goToRematch(table, view, hosting))}>
          {undecided ? "Rematch" : "Go to the rematch"}
        </Button>
      )}
    </>
  );
}

export function GamesWon({ view }: { view: View }) {
  if (!view.gamesWon?.ns && !view.gamesWon?.ew) return null;
  return (
    <p class="games-won">
      Games won:{" "}
      {teams(view)
        .map((team) => `${teamLabel(view, team)} ${share(view.gamesWon, team)}`)
        .join(", ")}
    </p>
  );
}
