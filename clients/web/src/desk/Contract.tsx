import { useLayoutEffect } from "preact/hooks";
import { SEATS, type Seat, SUIT_WORDS, type Suit } from "../cards/names";
import { SuitSign } from "../cards/Suit";
import { FoldedRules } from "../start/HouseRules";
import { capital } from "../table/words";
import { Button } from "../ui/Button";
import { type Choice, Segments } from "../ui/choices";
import { classes } from "../ui/classes";
import { Page } from "../ui/Page";
import { judge, useAudit } from "./audits";
import { NameInput } from "./NameInput";
import { bookAsked, type Notebook } from "./notebook";
import type { OnChange } from "./Picker";
import { nameOf } from "./players";
import { longNames, SeatButtons } from "./SeatButtons";
import { withLeader, withTerms } from "./taps";
import { acesChosen, acesOffered, LEVELS, lackOf, offerRecord, rulesIn, type Terms } from "./terms";

const DIRECTIONS = [
  ["uptown", "Uptown"],
  ["downtown", "Downtown"],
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
  contractOnly?: boolean;
  onChange: OnChange;
  onDone(): void;
}

/** The contract, the players and the rules. It lets nothing through that the rules forbid. */
export function Contract({ notebook, contractOnly, onChange, onDone }: Props) {
  const { rules, names, offer, justTwo } = notebook;
  const asked = offerRecord(rules);
  const { answer, fresh, trouble } = useAudit(
    async (stop) => (offer ? undefined : judge(asked, { stop })),
    offer ? "" : asked,
  );
  const offered = fresh && answer && rulesIn(answer.shown);
  useLayoutEffect(() => {
    if (!offered) return;
    const { deck, tricks, contracts } = offered;
    onChange((old) => ({ ...old, offer: { deck, tricks, contracts } }));
  }, [offered]);

  const set = (terms: Partial<Terms>) => onChange((old) => withTerms(old, terms));
  const ask = <Term extends Exclude<keyof Terms, "rules">>(
    term: Term,
    label: string,
    choices: readonly Choice<Terms[Term]>[],
    value: Terms[Term] = notebook[term],
  ) => (
    <div class={`desk-question ask-${term}`}>
      <h2>{label}</h2>
      <Segments label={label} choices={choices} value={value} onChange={(value) => set({ [term]: value })} />
    </div>
  );
  const seats = SEATS.map((seat) => [seat, <bdi key={seat}>{nameOf(notebook, seat)}</bdi>] as const);
  const bids = offer && Object.values(offer.contracts.levels).flat();
  const levels = LEVELS.map((level) => [level, level, bids && !bids.includes(level)] as const);
  const aces = acesOffered(notebook).map(({ rank }) => [rank, capital(rank)] as const);
  const lack = fresh && answer && !offered ? "Check the rules above." : lackOf(notebook);
  const lead = (seat: Seat) => {
    onChange((old) => withLeader(old, seat));
    onDone();
  };
  return (
    <Page title="The contract">
      <section class={classes("panel stack", longNames(names))}>
        {ask("bidder", "Who won the bid?", seats)}
        {ask("level", "How many?", levels)}
        {ask("direction", "Which way?", DIRECTIONS)}
        {aces.length > 0 && ask("aces", "Aces", aces, acesChosen(notebook)?.rank ?? "")}
        {ask("trump", "What is trump?", TRUMPS)}
      </section>
      {!contractOnly && (
        <section class="panel">
          <details>
            <summary>Players' names, if you like</summary>
            <div class="desk-names">
              {SEATS.map((seat) => (
                <NameInput key={seat} seat={seat} names={names} onChange={onChange} />
              ))}
            </div>
            <p class="muted">Play goes North, East, South, West. Any player can be North.</p>
          </details>
          <FoldedRules value={rules} onChange={(rules) => set({ rules })} />
        </section>
      )}
      <div class="desk-bar">
        {trouble && <div class="desk-trouble">{trouble}</div>}
        {justTwo && !lack && bookAsked(notebook) === 0 ? (
          // The answer also moves on, which saves a tap.
          <div class="desk-question desk-leader">
            <h2>Who led the earlier book?</h2>
            <SeatButtons label="Who led" names={names} onSeat={lead} />
          </div>
        ) : (
          <>
            <p role="status" class="muted">
              {lack}
            </p>
            <Button kind="primary" disabled={Boolean(lack)} onClick={onDone}>
              Tap in the books
            </Button>
          </>
        )}
      </div>
    </Page>
  );
}
