import { HouseRules } from "../start/HouseRules";
import { Button } from "../ui/Button";
import { Check, Select } from "../ui/choices";
import { printable } from "../ui/printable";
import { BLANK_EVENING, type Evening, type OnChange, withAnswers, withoutFile } from "./evening";

const KEYS = [
  ["wins", "Wins"],
  ["points", "Points"],
  ["margin", "Margin of points"],
  ["head-to-head", "Head to head"],
  ["hands", "Hands won"],
  ["bostons", "Bostons"],
  ["matchpoints", "Matchpoints, in duplicate"],
] as const;

interface Props {
  evening: Evening;
  /** What the referee ranked by. */
  ranked: string[];
  onChange: OnChange;
}

export function Settings({ evening, ranked, onChange }: Props) {
  const { files, roster, rankBy, rules } = evening;
  const set = (to: Partial<Evening>) => onChange((old) => ({ ...old, ...to }));
  const order = rankBy.length > 0 ? rankBy : ranked;
  const choose = (place: number, key: string) => {
    const before = order.slice(0, place);
    // The key that is displaced takes the place of the chosen one, if that stood further down.
    const after = order.slice(place + 1).map((each) => (each === key ? (order[place] ?? each) : each));
    set({ rankBy: key ? [...before, key, ...after] : before });
  };
  return (
    <section class="panel standings-settings">
      <details>
        <summary>Rank in another order</summary>
        <div class="stack">
          {[...order, ""].slice(0, KEYS.length).map((key, place) => (
            <Select
              key={place}
              label={place ? `Tie-break ${place}` : "Rank by"}
              choices={[
                ...(place ? [["", "None"] as const] : []),
                ...KEYS.filter(([each]) => !order.slice(0, place).includes(each)),
              ]}
              value={key}
              onChange={(key) => choose(place, key)}
            />
          ))}
        </div>
      </details>
      <details>
        <summary>The evening's rules</summary>
        <div class="stack">
          <Check value={evening.timeCalled} onChange={(timeCalled) => set({ timeCalled })}>
            Time was called, so an unfinished game goes to the team that is ahead
          </Check>
          <Check value={evening.timed} onChange={(timed) => set({ timed })}>
            The games had no target score
          </Check>
          <Check
            value={Boolean(rules)}
            onChange={(on) => set({ rules: on ? { preset: "standard", options: {} } : undefined })}
          >
            Score every sheet by the same rules, whatever it says
          </Check>
          {rules && <HouseRules value={rules} onChange={(rules) => set({ rules })} />}
        </div>
      </details>
      <details>
        <summary>Files ({files.length})</summary>
        <div class="stack">
          <Select
            label="The roster of teams and players"
            choices={[["", "None"], ...files.map(({ name }) => [name, printable(name)] as const)]}
            value={roster}
            onChange={(roster) => set({ roster })}
          />
          <ul class="standings-files">
            {files.map(({ name, answers }) => (
              <li key={name}>
                <p>
                  <bdi>{printable(name)}</bdi>
                  {answers.length > 0 && <span class="muted"> Answered: {printable(answers.join("; "))}</span>}
                </p>
                {answers.length > 0 && (
                  <Button
                    label={`Answer again for ${printable(name)}`}
                    onClick={() => onChange((old) => withAnswers(old, name, () => []))}
                  >
                    Answer again
                  </Button>
                )}
                <Button label={`Remove ${printable(name)}`} onClick={() => onChange((old) => withoutFile(old, name))}>
                  Remove
                </Button>
              </li>
            ))}
          </ul>
          <Button
            warning="This page will forget every file and answer. The files themselves are not touched."
            onClick={() => onChange(() => BLANK_EVENING)}
          >
            Start a new evening
          </Button>
        </div>
      </details>
    </section>
  );
}
