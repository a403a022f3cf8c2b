import "./deck.css";
import { useState } from "preact/hooks";
import { cardWords, isJoker, rankSign, SUIT_WORDS, type Suit, UNKNOWN } from "../cards/names";
import { SuitSign } from "../cards/Suit";
import { classes } from "../ui/classes";

const RANKS = [..."AKQJT98765432"];
const SUITS: readonly Suit[] = ["S", "H", "C", "D"];
const ARROWS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowUp: -RANKS.length,
  ArrowDown: RANKS.length,
};

interface Props {
  /** The server's list of the cards in play. */
  deck?: readonly string[];
  /** Those that are crossed out. */
  used: readonly string[];
  /** Those that cannot be picked, if not the same. */
  barred?: readonly string[];
  disabled?: boolean;
  /** Where cards are toggled: those that are. */
  chosen?: readonly string[];
  onPick(card: string): void;
}

/** Every card as a key. It is one stop for Tab, and the arrow keys move within it. */
export function Deck({ deck = [], used, barred = used, disabled, chosen, onPick }: Props) {
  const [current, setCurrent] = useState("AS");
  const others = [...deck.filter(isJoker), ...(chosen ? [] : [UNKNOWN])];
  const key = (card: string) => (
    <button
      key={card}
      type="button"
      class={classes(
        "deck-key",
        ("HD".includes(card.slice(-1)) || card === "BJ") && "red",
        used.includes(card) && "used",
      )}
      data-card={card}
      tabIndex={card === current ? 0 : -1}
      aria-label={card === UNKNOWN ? "Nobody recalls" : cardWords(card)}
      aria-disabled={disabled || barred.includes(card)}
      aria-pressed={chosen?.includes(card)}
      onFocus={() => setCurrent(card)}
      onKeyDown={moveFocus}
      onClick={() => disabled || barred.includes(card) || onPick(card)}
    >
      <KeyFace card={card} />
    </button>
  );
  return (
    <div class="deck">
      {SUITS.map((suit) => (
        <fieldset key={suit} class="deck-suit" aria-label={SUIT_WORDS[suit]}>
          <SuitSign suit={suit} />
          {RANKS.map((rank) => key(rank + suit))}
        </fieldset>
      ))}
      <div class="deck-others">{others.map(key)}</div>
    </div>
  );
}

function KeyFace({ card }: { card: string }) {
  if (card === UNKNOWN) return <>Nobody recalls</>;
  if (isJoker(card)) return <>{card === "BJ" ? "★ Big joker" : "☆ Little joker"}</>;
  return (
    <>
      {rankSign(card)}
      <SuitSign suit={card.charAt(1) as Suit} />
    </>
  );
}

function moveFocus(event: KeyboardEvent) {
  const step = ARROWS[event.key];
  if (!step) return;
  const from = event.currentTarget as HTMLElement;
  const keys = [...(from.closest(".deck")?.querySelectorAll("button") ?? [])] as HTMLElement[];
  keys[Math.min(keys.indexOf(from) + step, keys.length - 1)]?.focus();
  event.preventDefault();
}
