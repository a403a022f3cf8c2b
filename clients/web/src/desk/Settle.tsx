/** The card picker for another page, such as the score pad. Load it with `lazy`. */

import "./desk.css";
import { memory } from "../memory";
import type { Case, TeamCounts } from "../replay/schema";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { useKept } from "./kept";
import { BLANK, type Notebook } from "./notebook";
import type { Names } from "./players";
import { type Step, TappedHand, WaysIn } from "./TappedHand";
import type { Terms } from "./terms";

const KEPT_AS = "settling";

/** What is known of the hand already. The picker asks for the rest of the contract, and keeps the names and rules. */
export interface HandStart extends Partial<Terms> {
  names?: Names;
}

export interface Ruled {
  /** With the contract as the director left it. */
  terms: Terms;
  /** How many reneges the cards prove against each team. */
  reneges: TeamCounts;
  /** As played, before any penalty. Null unless the cards settle them, which two books do not. */
  books: TeamCounts | null;
  /** Such as "Bo reneged". */
  headline: string;
}

export interface SettleProps {
  start: HandStart;
  /** Tells this hand from another with the same `start`. What was tapped for it survives a reload. */
  id?: string;
  /** The reneges that the hand has already, in words. With any, the director says whether the ruling adds to them. */
  earlier?: string;
  onRuled(ruled: Ruled, adds: boolean): void;
  onCancel(): void;
}

/** A whole page, with its masthead. It leaves the address alone. */
export function Settle(props: SettleProps) {
  const hand = JSON.stringify([props.id, props.start]);
  return <Settling key={hand} hand={hand} {...props} />;
}

function Settling({ hand, start, earlier, onRuled, onCancel }: SettleProps & { hand: string }) {
  const known = Object.fromEntries(Object.entries(start).filter(([, value]) => value !== undefined));
  const blank: { hand: string; notebook: Notebook; step?: Step } = { hand, notebook: { ...BLANK, ...known } };
  const [kept, setKept] = useKept(KEPT_AS, blank);
  const { notebook, step } = kept.hand === hand ? kept : blank;
  const back = <Button onClick={() => leave(onCancel)}>Back without a ruling</Button>;

  function leave(then: () => void) {
    memory.desk(KEPT_AS, blank).set(blank);
    then();
  }
  function go(step: Step) {
    setKept((old) => ({ ...old, step }));
    scrollTo(0, 0);
  }
  function bringBack({ rows, headline }: Case, adds: boolean) {
    const { reneges = { NS: 0, EW: 0 }, books = null } = rows[0] ?? {};
    leave(() => onRuled({ terms: notebook, reneges, books, headline }, adds));
  }

  if (!step) {
    return (
      <Page title="Settle this hand">
        <section class="panel stack">
          <WaysIn onBegin={(justTwo) => setKept({ hand, notebook: { ...notebook, justTwo }, step: "contract" })} />
        </section>
        <div class="row">{back}</div>
      </Page>
    );
  }
  return (
    <TappedHand
      notebook={notebook}
      step={step}
      contractOnly
      onChange={(change) => setKept((old) => ({ ...old, notebook: change(old.notebook) }))}
      onStep={go}
      underRecord={back}
      underRuling={({ shown, fresh }) => (
        <>
          {shown.verdict !== "unreadable" && (
            <UseRuling earlier={earlier} waiting={!fresh} onUse={(adds) => bringBack(shown, adds)} />
          )}
          {back}
        </>
      )}
    />
  );
}

/** The cards of one ruling cannot show whether the table has counted the same renege before. */
function UseRuling({ earlier, waiting, onUse }: { earlier?: string; waiting: boolean; onUse(adds: boolean): void }) {
  if (!earlier) {
    return (
      <Button kind="primary" disabled={waiting} onClick={() => onUse(false)}>
        Use this ruling
      </Button>
    );
  }
  return (
    <fieldset class="question" disabled={waiting}>
      <legend>This hand already has {earlier}.</legend>
      <p>
        Add this ruling if it is about another player or another suit. Replace the count if this ruling covers the same
        renege, or corrects it.
      </p>
      <div class="row">
        <Button onClick={() => onUse(true)}>Add this ruling</Button>
        <Button onClick={() => onUse(false)}>Replace with this ruling</Button>
      </div>
    </fieldset>
  );
}
