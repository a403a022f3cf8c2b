import type { ComponentChildren } from "preact";
import { NameInput } from "../desk/NameInput";
import { TEAMS } from "../replay/case";
import { FoldedRules } from "../start/HouseRules";
import { Button } from "../ui/Button";
import { Check } from "../ui/choices";
import { Page } from "../ui/Page";
import { type Game, seatsOf } from "./game";
import type { OnChange } from "./scoring";

interface Props {
  game: Game;
  onChange: OnChange;
  onDone(): void;
  trouble: ComponentChildren;
}

/** The players and the rules. */
export function Setup({ game, onChange, onDone, trouble }: Props) {
  const { names, rules, timed } = game;
  const setRules = (to: Partial<Game>) => onChange((old) => ({ ...old, ...to, offer: undefined }));
  const place = (name: "round" | "table", label: string) => (
    <label>
      {label}
      <input
        inputmode="numeric"
        maxLength={3}
        autocomplete="off"
        value={game[name]}
        onInput={({ currentTarget: { value } }) => onChange((old) => ({ ...old, [name]: value.replace(/\D/g, "") }))}
      />
    </label>
  );
  return (
    <Page title="Keep score">
      <section class="panel stack">
        <h2>Who is playing?</h2>
        <div class="pad-pairs">
          {TEAMS.map((team, at) => (
            <fieldset key={team} class="stack">
              <legend>Team {at + 1}</legend>
              {seatsOf(team).map((seat) => (
                <NameInput key={seat} seat={seat} names={names} onChange={onChange} />
              ))}
            </fieldset>
          ))}
        </div>
        <p class="muted">Any player can be North. East sits on North's left.</p>
      </section>
      <section class="panel">
        <FoldedRules value={rules} onChange={(rules) => setRules({ rules })} />
        <details>
          <summary>For a tournament</summary>
          <div class="stack">
            <div class="pad-pairs">
              {place("round", "Round")}
              {place("table", "Table")}
            </div>
            <Check value={timed} onChange={(timed) => setRules({ timed })}>
              Play until time is called, with no target score
            </Check>
          </div>
        </details>
      </section>
      <div class="desk-bar">
        {trouble && <div class="desk-trouble">{trouble}</div>}
        <p role="status" class="muted">
          {game.offer === null && "These rules do not go together. Check them above."}
        </p>
        <Button kind="primary" disabled={game.offer === null} onClick={onDone}>
          {game.day ? "Back to the game" : "Start the game"}
        </Button>
      </div>
    </Page>
  );
}
