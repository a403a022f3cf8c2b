import "./card.css";
import { useMemo } from "preact/hooks";
import { classes } from "../ui/classes";
import { BothWays, Court, Jester, STAR } from "./figures";
import { cardWords, isJoker, type Suit, UNKNOWN } from "./names";
import { Pip } from "./Suit";
import { PIPS, RANK_STROKES } from "./shapes";

/** Each mark has a sign of its own, so that none depends on colour. */
export const SIGNS = { good: "✓", bad: "!", doubt: "?", note: "★", new: "+" };

export interface Mark {
  kind: keyof typeof SIGNS;
  /** What it means, for a screen reader and a tooltip. */
  words: string;
}

export interface CardProps {
  /** Left out, the card is face down. */
  card?: string;
  mark?: Mark;
  /** A small number on the card. */
  badge?: { text: string; words: string };
  dim?: boolean;
  /** A large index and little else, for a card too small to read otherwise. */
  bold?: boolean;
}

/** A playing card, as wide as the CSS variable `--card`. */
export function Card({ card, mark, badge, dim, bold }: CardProps) {
  // A face is some fifty shapes, which need not be compared again at every move.
  const face = useMemo(() => card && (bold ? <BoldFace card={card} /> : <Face card={card} />), [card, bold]);
  const words = [card ? cardWords(card) : "a card face down", mark?.words, badge?.words].filter(Boolean).join(", ");
  return (
    <span
      class={classes("card", !card && "back", dim && "dim", mark && `mark-${mark.kind}`)}
      role="img"
      aria-label={words}
      title={mark || badge ? words : undefined}
      data-card={card}
    >
      {card && (
        <svg viewBox="0 0 100 140" aria-hidden="true">
          {face}
        </svg>
      )}
      {mark && <span class="card-mark">{SIGNS[mark.kind]}</span>}
      {badge && <span class="card-badge">{badge.text}</span>}
    </span>
  );
}

function Index({ strokes }: { strokes?: string }) {
  return <path class="card-index" d={strokes} transform="translate(8 9)" />;
}

function Face({ card }: { card: string }) {
  if (card === UNKNOWN) return <Unknown />;
  if (isJoker(card)) return <Joker big={card === "BJ"} />;
  const rank = card.charAt(0);
  const suit = card.charAt(1) as Suit;
  const pips = PIPS[rank];
  return (
    <g class={`suit-${suit}`}>
      {pips?.map(([x, y]) => (
        <Pip key={`${x} ${y}`} suit={suit} x={x} y={y} size={17.5} turned={y > 70} />
      ))}
      {rank === "A" ? (
        <Pip suit={suit} x={50} y={70} size={suit === "S" ? 50 : 40} />
      ) : (
        !pips && <Court rank={rank} suit={suit} />
      )}
      <BothWays>
        <Index strokes={RANK_STROKES[rank]} />
        <Pip suit={suit} x={15} y={43} size={17} />
      </BothWays>
    </g>
  );
}

function BoldFace({ card }: { card: string }) {
  const suit = card.charAt(1) as Suit;
  const joker = isJoker(card);
  return (
    <g class={`suit-${card === "BJ" ? "H" : joker || card === UNKNOWN ? "S" : suit}`}>
      <g transform="translate(-1 -4) scale(1.55)">
        {joker ? (
          <text class="card-letter" x="15" y="29" font-size="27">
            {card.charAt(0)}
          </text>
        ) : (
          <Index strokes={RANK_STROKES[card.charAt(0)]} />
        )}
        {joker && <path d={STAR} transform="translate(15 43)" class={card === "BJ" ? undefined : "card-hollow"} />}
      </g>
      {!joker && card !== UNKNOWN && (
        <>
          <Pip suit={suit} x={22} y={64} size={29} />
          <Pip suit={suit} x={72} y={110} size={36} />
        </>
      )}
    </g>
  );
}

function Unknown() {
  return (
    <g class="suit-S">
      <rect class="card-hollow" x="30" y="34" width="40" height="72" rx="6" stroke-dasharray="3 6" />
      <BothWays>
        <Index strokes={RANK_STROKES[UNKNOWN]} />
      </BothWays>
    </g>
  );
}

function Joker({ big }: { big: boolean }) {
  return (
    <g class={big ? "suit-H" : "suit-S"}>
      <Jester big={big} />
      <BothWays>
        <path d={STAR} transform="translate(15 18)" class={big ? undefined : "card-hollow"} />
        {[...(big ? "BIG" : "LITTLE")].map((letter, place) => (
          <text
            key={place}
            class="card-letter"
            x="15"
            y={big ? 46 + place * 16 : 43 + place * 13}
            font-size={big ? 18 : 15}
          >
            {letter}
          </text>
        ))}
      </BothWays>
    </g>
  );
}
