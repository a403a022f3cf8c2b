import type { ComponentChildren } from "preact";
import { SEAT_WORDS, SEATS, SUIT_WORDS, type Suit } from "../cards/names";
import { SuitSign } from "../cards/Suit";
import { HouseRules } from "../start/HouseRules";
import { Button } from "../ui/Button";
import { Segments } from "../ui/choices";
import { Page } from "../ui/Page";
import { hasContract, type Notebook, nameOf, type Terms, withTerms } from "./notebook";

const LEVELS = [1, 2, 3, 4, 5, 6, 7].map((level) => [level, level] as const);
const DIRECTIONS = [
  ["uptown", "Uptown"],
  ["downtown", "Downtown"],
] as const;
const ACES = [
  ["", "By the rules"],
  ["high", "High"],
  ["low", "Low"],
] as const;
const TRUMPS = [
  ...Object.entries(SUIT_WORDS).map(([suit, words]) => {
    const sign = (
      <>
        <SuitSign suit={suit as Suit} />
        <span class="spoken">{words}</span>
      </>
    );
    return [words, sign] as const;
  }),
  ["no trump", "No trump"] as const,
];

interface Props {
  notebook: Notebook;
  onChange(notebook: Notebook): void;
  onDone(): void;
}

export function Contract({ notebook, onChange, onDone }: Props) {
  const { rules, names } = notebook;
  const set = (terms: Partial<Terms>) => onChange(withTerms(notebook, terms));
  const ask = <Term extends Exclude<keyof Terms, "rules">>(
    term: Term,
    label: string,
    choices: readonly (readonly [Terms[Term], ComponentChildren])[],
  ) => (
    <div class={`desk-question ask-${term}`}>
      <h2>{label}</h2>
      <Segments label={label} choices={choices} value={notebook[term]} onChange={(value) => set({ [term]: value })} />
    </div>
  );
  const seats = SEATS.map((seat) => [seat, <bdi key={seat}>{nameOf(notebook, seat)}</bdi>] as const);
  return (
    <Page title="The contract">
      <section class="panel stack">
        {ask("bidder", "Who won the bid?", seats)}
        {ask("level", "How many?", LEVELS)}
        {ask("direction", "Which way?", DIRECTIONS)}
        {notebook.direction === "downtown" && ask("aces", "Aces", ACES)}
        {ask("trump", "What is trump?", TRUMPS)}
      </section>
      <section class="panel">
        <details>
          <summary>Players' names, if you like</summary>
          <div class="desk-names">
            {SEATS.map((seat) => (
              <label key={seat}>
                {SEAT_WORDS[seat]}
                <input
                  value={names[seat] ?? ""}
                  maxLength={30}
                  autocomplete="off"
                  onInput={(event) => onChange({ ...notebook, names: { ...names, [seat]: event.currentTarget.value } })}
                />
              </label>
            ))}
          </div>
          <p class="muted">Play goes North, East, South, West. Any player can be North.</p>
        </details>
        <details>
          <summary>
            Rules: {rules.preset}
            {Object.keys(rules.options).length > 0 && ", with house rules"}
          </summary>
          <HouseRules value={rules} onChange={(rules) => set({ rules })} />
        </details>
      </section>
      <div class="desk-bar">
        <p class="muted">{!hasContract(notebook) && "Answer the questions above."}</p>
        <Button kind="primary" disabled={!hasContract(notebook)} onClick={onDone}>
          Tap in the books
        </Button>
      </div>
    </Page>
  );
}
