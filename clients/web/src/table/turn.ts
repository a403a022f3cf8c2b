/** What the viewer is doing about its turn: the cards it has raised, the hint, and the move under way. */
import { type GetHintResponse, type MoveInit, Refused, type Table, type View } from "bid-whist-client";
import { useMemo, useReducer, useRef } from "preact/hooks";
import { seqOf } from "./feed";

interface Thinking {
  raised: string[];
  hint?: GetHintResponse;
  error?: unknown;
  /** From the tap on, so that a double tap counts once. */
  sent?: boolean;
  accepted?: boolean;
}

export type Turn = ReturnType<typeof useTurn>;

export function useTurn(table: Table, view: View, onMove: () => void) {
  // Not the entry's number: somebody who steps away must not drop the cards that the bidder has raised.
  const of = [view.handNumber, view.prompt?.phase, view.prompt?.turn, view.hand.length].join();
  // One for each turn, so that an answer which comes late cannot touch the next.
  const thinking = useMemo<Thinking>(() => ({ raised: [] }), [of]);
  const [, redraw] = useReducer<number, void>((times) => times + 1, 0);
  const clickedIn = useRef(of);
  const think = (changes: Partial<Thinking>) => {
    Object.assign(thinking, { error: undefined }, changes);
    redraw();
  };
  const fail = (error: unknown) => {
    const late = error instanceof Refused && error.reason === "STALE_SEQ";
    think({ sent: false, hint: undefined, error: late ? "Too late: play had moved on." : error });
  };

  const legal = view.prompt?.legalMoves ?? [];
  const discard = view.prompt?.discard;
  const cards = discard?.cards ?? legal.flatMap(({ kind }) => (kind.case === "card" ? [kind.value] : []));
  const move = async (made: MoveInit) => {
    if (thinking.sent) return;
    think({ sent: true });
    onMove();
    await table.move(made, seqOf(view)).then(() => think({ accepted: true, hint: undefined }), fail);
  };
  const play = (card: string) => move({ kind: { case: "card", value: card } });

  return {
    ...thinking,
    of,
    due: (legal.length > 0 || !!discard) && !thinking.accepted,
    /** The cards that may be played or discarded. */
    cards,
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
    /** Stops the second half of a double click if the first has ended its turn, and another's button lies there now. */
    guard(click: MouseEvent) {
      if (click.detail > 1 && clickedIn.current !== of) click.stopPropagation();
      else clickedIn.current = of;
    },
    askHint: () =>
      table.hint().then((hint) => {
        const kind = hint.move?.kind;
        think({
          hint,
          raised: kind?.case === "card" ? [kind.value] : kind?.case === "discard" ? kind.value.cards : [],
        });
      }, fail),
  };
}
