import "./tricks.css";
import { type Mark, SIGNS } from "../cards/Card";
import { CardChip } from "../cards/CardChip";
import { cardWords, UNKNOWN } from "../cards/names";
import { classes } from "../ui/classes";
import { FACE_DOWN } from "./scene";

export function Sign({ mark }: { mark: Mark }) {
  return (
    <span class={`sign sign-${mark.kind}`} role="img" aria-label={mark.words} title={mark.words}>
      {SIGNS[mark.kind]}
    </span>
  );
}

/** A card in a list, which may be unknown, face down or marked. */
export function Chip({ card, mark }: { card: string; mark?: Mark }) {
  const hidden = card === FACE_DOWN;
  return (
    <span class={classes("listed", mark && `listed-${mark.kind}`)} data-card={card}>
      {hidden || card === UNKNOWN ? (
        <span
          class={classes("card-chip", hidden ? "chip-back" : "chip-unknown")}
          role="img"
          aria-label={hidden ? "a card face down" : cardWords(card)}
        >
          {hidden ? "\u00a0" : card}
        </span>
      ) : (
        <CardChip card={card} />
      )}
      {mark && <Sign mark={mark} />}
    </span>
  );
}
