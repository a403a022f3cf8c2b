import { useState } from "preact/hooks";
import type { WantedCards } from "../replay/schema";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Deck } from "./Deck";

/** A seat whose unplayed cards are asked for. */
export type Holder = Pick<WantedCards, "name" | "count" | "known" | "possible">;

interface Props {
  holder: Holder;
  deck?: readonly string[];
  onDone(cards: string[]): void;
  onClose(): void;
}

export function HeldCards(props: Props) {
  const { name, count, known, possible } = props.holder;
  const elsewhere = props.deck?.filter((card) => !possible.includes(card)) ?? [];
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
      <Deck deck={props.deck} used={elsewhere} chosen={chosen} onPick={toggle} />
      <div class="desk-bar">
        <p role="status">
          <b>{chosen.length}</b> of {count} cards
        </p>
        <Button kind="primary" onClick={() => props.onDone(chosen)}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
