import { Phase, type View } from "bid-whist-client";
import type { Hosting } from "../memory";
import { referee } from "../server";
import { Button } from "../ui/Button";
import { isLevel, teamNames, teams } from "./words";

function lastHandWarning(view: View): string {
  if (view.prompt?.phase !== Phase.BETWEEN_HANDS) return "This hand is played out, and then the higher total wins.";
  if (!isLevel(view)) return "No hand is in play, so the game ends now, and the higher total wins.";
  return view.rules?.options.ties === "stand"
    ? "No hand is in play, so the game ends now, as a tie."
    : "The totals are level, so play goes on until a hand breaks the tie.";
}

interface Props {
  view: View;
  hosting: Hosting;
  act(deed: () => Promise<unknown>): void;
}

/** The ways in which the host can end a game. */
export function HostControls({ view, hosting, act }: Props) {
  const host = referee.table(hosting.hostToken);
  const dealt = view.handNumber > 0;
  return (
    <div class="menu">
      {teams(view).map((team) => (
        <Button
          key={team}
          warning={`${teamNames(view, team)} lose the game now. The log will say that the host decided it.`}
          onClick={() => act(() => host.forfeit(team))}
        >
          {teamNames(view, team)} forfeit
        </Button>
      ))}
      {dealt && !view.lastHand && (
        <Button warning={lastHandWarning(view)} onClick={() => act(() => host.callLastHand())}>
          Call the last hand
        </Button>
      )}
      <Button
        warning={dealt ? "The game ends now, with no winner." : "Nobody can sit down any more, and no game is played."}
        onClick={() => act(() => host.abandon())}
      >
        {dealt ? "Call the game off" : "Call the table off"}
      </Button>
    </div>
  );
}
