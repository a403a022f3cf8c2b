import "./card.css";
import { cardWords, isJoker, rankSign, type Suit } from "./names";
import { SuitSign } from "./Suit";

/** A card in a line of text. */
export function CardChip({ card }: { card: string }) {
  return (
    <span class="card-chip" role="img" aria-label={cardWords(card)}>
      {isJoker(card) ? (
        <span class={card === "BJ" ? "suit-H" : "suit-S"}>{card === "BJ" ? "★ Big" : "☆ Little"}</span>
      ) : (
        <span class={`suit-${card.charAt(1)}`}>
          {rankSign(card)}
          <SuitSign suit={card.charAt(1) as Suit} />
        </span>
      )}
    </span>
  );
}
