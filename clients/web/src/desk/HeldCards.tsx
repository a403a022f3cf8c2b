import { useState } from "preact/hooks";
import type { Seat } from "../cards/names";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Deck } from "./Deck";

/** A seat whose unplayed cards are wanted. */
export interface Holder {
  seat: Seat;
  name: string;
  /** How many it still holds, if that is known. */
  count?: number;
  known: readonly string[];
  /** The cards that were somewhere else. */
  used: ReadonlySet<string>;
  deck?: readonly string[];
}

export function HeldCards(props: { holder: Holder; onDone(cards: string[]): void; onClose(): void }) {
  const { name, count = Infinity, known, used, deck } = props.holder;
  const [chosen, setChosen] = useState([...known]);
  const toggle = (card: string) =>
    setChosen((cards) =>
      cards.includes(card) ? cards.filter((each) => each !== card) : [...cards, card].slice(0, count),
    );
  return (
    <Dialog title="Cards still held" onClose={props.onClose}>
      <p>
        Tap the cards that <bdi>{name}</bdi> has not played.
      </p>
      <Deck deck={deck} used={used} chosen={chosen} onPick={toggle} />
      <div class="desk-bar">
        <p role="status">
          <b>{chosen.length}</b> {count < Infinity ? `of ${count} cards` : "cards"}
        </p>
        <Button kind="primary" onClick={() => props.onDone(chosen)}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
