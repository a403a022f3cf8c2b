import { OnTimeout } from "bid-whist-client";
import { duration } from "../table/words";
import { Select } from "../ui/choices";
import type { Form } from "./form";
import { USUAL_BOT_MILLIS } from "./opening";

const TIMEOUTS = [
  [OnTimeout.BOT, "A bot makes that move"],
  [OnTimeout.FORFEIT, "The team loses the game"],
] as const;
const BOT_PAUSES = [
  [2 * USUAL_BOT_MILLIS, "Slowly"],
  [USUAL_BOT_MILLIS, "At an easy pace"],
  [0, "At once"],
] as const;
const USUAL_TURN_MILLIS = 30_000;

function spans(none: string, ...seconds: number[]) {
  return [[0, none] as const, ...seconds.map((each) => [each * 1000, duration(each * 1000)] as const)];
}

export function TimeFields({ form, change }: { form: Form; change(changes: Partial<Form>): void }) {
  const timed = form.timeLimitMillis > 0;
  const limit = (timeLimitMillis: number) => {
    if (timed === timeLimitMillis > 0) change({ timeLimitMillis });
    else if (timed) change({ timeLimitMillis, hints: true });
    else change({ timeLimitMillis, hints: false, millis: form.millis || USUAL_TURN_MILLIS });
  };
  return (
    <>
      <Select
        label="Last hand after"
        choices={spans("No time limit", 600, 900, 1200, 1500, 1800, 2700, 3600)}
        value={form.timeLimitMillis}
        onChange={limit}
      />
      {timed && <p class="muted">A timed round always has a clock, so that nobody can win it by stalling.</p>}
      <Select
        label="Clock for each turn"
        choices={spans("No clock", 10, 20, 30, 60, 120, 300).slice(timed ? 1 : 0)}
        value={form.millis}
        onChange={(millis) => change({ millis })}
      />
      {form.millis > 0 && (
        <>
          <Select
            label="Reserve for each player"
            choices={spans("None", 30, 60, 120, 300)}
            value={form.bankMillis}
            onChange={(bankMillis) => change({ bankMillis })}
          />
          <Select
            label="When time runs out"
            choices={TIMEOUTS}
            value={form.onTimeout}
            onChange={(onTimeout) => change({ onTimeout })}
          />
        </>
      )}
      <Select
        label="Bots move"
        choices={BOT_PAUSES}
        value={form.botMillis}
        onChange={(botMillis) => change({ botMillis })}
      />
    </>
  );
}
