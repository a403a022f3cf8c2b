import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import type { Asking } from "./audits";
import { Contract } from "./Contract";
import { isNumbered, mayRule, type Notebook } from "./notebook";
import { type OnChange, Picker } from "./Picker";
import { type InView, Ruling } from "./Ruling";
import { ORDER_ONLY, recordOf } from "./record";
import { fitted, withHeld } from "./taps";
import { lackOf } from "./terms";

export type Step = "contract" | "books" | "ruling";

interface Props {
  notebook: Notebook;
  step: Step;
  /** Whether the names and rules are another page's, and so are not offered for change. */
  contractOnly?: boolean;
  onChange: OnChange;
  onStep(step: Step): void;
  /** Buttons for the picker, under the record. */
  underRecord?: ComponentChildren;
  /** Buttons for the ruling: where the director goes from it. */
  underRuling(inView: InView): ComponentChildren;
}

/** A hand from the cards on the table: its contract, its books, and the ruling. */
export function TappedHand(props: Props) {
  const { step, onStep, underRecord, underRuling } = props;
  const [asking, setAsking] = useState<Asking>({});
  if (step === "contract" || lackOf(props.notebook)) return <Contract {...props} onDone={() => onStep("books")} />;

  // Only from here on, so that trying other rules on the contract's screen loses no card.
  const notebook = fitted(props.notebook);
  const onChange: OnChange = (change) => props.onChange((old) => change(fitted(old)));
  if (step === "books" || !mayRule(notebook)) {
    const rule = () => {
      setAsking({});
      onStep("ruling");
    };
    return (
      <Picker notebook={notebook} onChange={onChange} onContract={() => onStep("contract")} onRuling={rule}>
        {underRecord}
      </Picker>
    );
  }
  const { justTwo } = notebook;
  return (
    <Ruling
      tapped
      given={[{ content: recordOf(notebook) }]}
      asking={asking}
      onAsk={setAsking}
      onFix={() => onStep("books")}
      // How many cards are left depends on which book was the last.
      onHeld={justTwo ? undefined : (_, { seat }, cards) => onChange((old) => withHeld(old, seat, cards))}
      note={() => !isNumbered(notebook) && ORDER_ONLY}
      leave={underRuling}
    />
  );
}

/** The two ways to tap in a hand. */
export function WaysIn({ warning, onBegin }: { warning?: string | false; onBegin(justTwo: boolean): void }) {
  return (
    <>
      <p class="muted">
        Two books can prove a renege: the one in which a player did not follow suit, and a later one in which they
        played that suit. To score the hand too, tap in every book in the order of play.
      </p>
      <div class="row desk-ways">
        <Button kind="primary" warning={warning} onClick={() => onBegin(true)}>
          Just the two books
        </Button>
        <Button warning={warning} onClick={() => onBegin(false)}>
          Tap in a hand
        </Button>
      </div>
    </>
  );
}
