/** The card picker for another page, such as the score pad. Load it with `lazy`. */

import "./desk.css";
import { memory } from "../memory";
import type { Case, TeamCounts } from "../replay/schema";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { useKept } from "./kept";
import { BLANK, type Notebook } from "./notebook";
import type { Names } from "./players";
import { recordOf } from "./record";
import { type Step, TappedHand, WaysIn } from "./TappedHand";
import type { Terms } from "./terms";

const KEPT_AS = "settling";

/** What is known of the hand already. The picker asks for the rest. */
export interface HandStart extends Partial<Terms> {
  names?: Names;
}

export interface Ruled {
  /** The contract and the rules, as the director left them. */
  terms: Terms;
  /** How many reneges the cards prove against each team. */
  reneges: TeamCounts;
  /** As played, before any penalty. Null unless the cards settle them, which two books do not. */
  books: TeamCounts | null;
  /** The whole report. Its `headline` is such as "Bo reneged". */
  shown: Case;
  record: string;
}

export interface SettleProps {
  start: HandStart;
  /** Tells this hand from another with the same `start`. What was tapped for it survives a reload. */
  id?: string;
  onRuled(ruled: Ruled): void;
  onCancel(): void;
}

/** A whole page, with its masthead. It leaves the address alone. */
export function Settle(props: SettleProps) {
  const hand = JSON.stringify([props.id, props.start]);
  return <Settling key={hand} hand={hand} {...props} />;
}

function Settling({ hand, start, onRuled, onCancel }: SettleProps & { hand: string }) {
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
  function bringBack(shown: Case) {
    const { rules, bidder, level, direction, trump, aces } = notebook;
    const { reneges = { NS: 0, EW: 0 }, books = null } = shown.rows[0] ?? {};
    const terms = { rules, bidder, level, direction, trump, aces };
    leave(() => onRuled({ terms, reneges, books, shown, record: recordOf(notebook) }));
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
      onChange={(change) => setKept((old) => ({ ...old, notebook: change(old.notebook) }))}
      onStep={go}
      underRecord={back}
      underRuling={({ shown, fresh }) => (
        <>
          {shown.verdict !== "unreadable" && (
            <Button kind="primary" disabled={!fresh} onClick={() => bringBack(shown)}>
              Use this ruling
            </Button>
          )}
          {back}
        </>
      )}
    />
  );
}
