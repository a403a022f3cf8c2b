/** What the viewer is doing about its turn: the cards it has raised, the hint, and the move under way. */
import { type GetHintResponse, type MoveInit, Refused, type Table, type View } from "bid-whist-client";
import { useEffect, useMemo, useReducer } from "preact/hooks";
import { memory } from "../memory";
import { seqOf } from "./feed";

/** After so long, the player is told that the move is still on its way. */
const UNANSWERED_MILLIS = 1200;
/** How long a forced card waits at the usual pace, so that the player sees the trick that it goes on. */
const FORCED_CARD_MILLIS = 700;

interface Thinking {
  raised: string[];
  asked?: Promise<GetHintResponse>;
  hint?: GetHintResponse;
  error?: unknown;
  /** From the press on. No other move can be made unless this one is refused. */
  sent?: MoveInit;
  unanswered?: boolean;
  accepted?: boolean;
}

export type Turn = ReturnType<typeof useTurn>;

export function useTurn(table: Table, view: View, onMove: () => void) {
  // Not the entry's number: somebody who steps away must not drop the cards that the bidder has raised.
  const of = [view.handNumber, view.prompt?.phase, view.prompt?.turn, view.hand.length].join();
  // One for each turn, so that an answer which comes late cannot touch the next.
  const thinking = useMemo<Thinking>(() => ({ raised: [] }), [of]);
  const [, redraw] = useReducer<number, void>((times) => times + 1, 0);
  const think = (changes: Partial<Thinking>) => {
    Object.assign(thinking, { error: undefined }, changes);
    redraw();
  };
  const fail = (error: unknown) => {
    const late = error instanceof Refused && error.reason === "STALE_SEQ";
    think({ hint: undefined, error: late ? "Too late: play had moved on." : error });
  };

  const legal = view.prompt?.legalMoves ?? [];
  const discard = view.prompt?.discard;
  const cards = discard?.cards ?? legal.flatMap(({ kind }) => (kind.case === "card" ? [kind.value] : []));
  const move = async (made: MoveInit) => {
    if (thinking.sent) return;
    think({ sent: made });
    onMove();
    const timer = setTimeout(() => think({ unanswered: true }), UNANSWERED_MILLIS);
    try {
      await table.move(made, seqOf(view));
      think({ accepted: true, unanswered: false, hint: undefined });
    } catch (error) {
      think({ sent: undefined, unanswered: false });
      fail(error);
    } finally {
      clearTimeout(timer);
    }
  };
  const play = (card: string) => move({ kind: { case: "card", value: card } });
  const sent = thinking.sent?.kind;

  return {
    ...thinking,
    of,
    due: (legal.length > 0 || !!discard) && !thinking.accepted,
    /** The cards that may be played or discarded. */
    cards,
    /** The card that is on its way to the referee. */
    leaving: sent?.case === "card" && cards.includes(sent.value) ? sent.value : undefined,
    move,
    play,
    /** A finger is wider than a card's strip, so the first touch only raises the card. */
    pick(card: string, byTouch: boolean) {
      const { raised } = thinking;
      if (discard)
        think({ raised: raised.includes(card) ? raised.filter((each) => each !== card) : [...raised, card] });
      else if (byTouch && cards.includes(card) && !raised.includes(card)) think({ raised: [card] });
      else play(card);
    },
    /** Discards are lowered one by one, so that a stray touch does not undo six choices. */
    lower() {
      if (!discard && !thinking.sent && thinking.raised.length > 0) think({ raised: [] });
    },
    async askHint() {
      try {
        // Asked once a turn, so that a second answer cannot undo what the player has picked since the first.
        thinking.asked ??= table.hint();
        const hint = { ...(await thinking.asked) };
        const kind = hint.move?.kind;
        const raised = kind?.case === "card" ? [kind.value] : kind?.case === "discard" ? kind.value.cards : [];
        if (!thinking.sent) think({ hint, raised });
      } catch (error) {
        thinking.asked = undefined;
        fail(error);
      }
    },
  };
}

/** Plays the only legal card, if the player has asked for that in the menu. */
export function useForcedCard(turn: Turn, view: View, wanted: boolean): void {
  const forced = wanted && turn.due && !view.prompt?.discard && turn.cards.length === 1 && turn.cards[0];
  useEffect(() => {
    if (!forced) return;
    const timer = setTimeout(() => turn.play(forced), FORCED_CARD_MILLIS * memory.pace.get());
    return () => clearTimeout(timer);
  }, [forced, seqOf(view)]);
}
