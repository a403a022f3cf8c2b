import { Button } from "../ui/Button";
import { useTitle } from "../ui/hooks";
import { Count, Teams } from "./Tables";
import type { Tally } from "./tally";

const MOST_ROWS = 18;
const MOST_COLUMNS = 3;

/** The teams alone, as large as the screen allows. */
export function Large({ tally }: { tally: Tally }) {
  useTitle("Standings");
  const { teams } = tally;
  const columns = Math.min(Math.ceil(teams.length / MOST_ROWS), MOST_COLUMNS);
  const rows = Math.ceil(teams.length / columns);
  const parts = Array.from({ length: columns }, (_, at) => teams.slice(at * rows, (at + 1) * rows));
  const fill = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.body.parentElement?.requestFullscreen();
  return (
    <main class="standings-large" style={{ "--rows": rows, "--columns": columns }}>
      <header class="row">
        <h1>Standings</h1>
        <Count tally={tally} />
        {document.fullscreenEnabled && <Button onClick={fill}>Full screen</Button>}
        <a class="button" href="#standings">
          Back
        </a>
      </header>
      <div class="standings-columns">
        {parts.map((part, at) => (
          <Teams key={at} tally={tally} teams={columns > 1 ? part : teams} />
        ))}
      </div>
    </main>
  );
}
