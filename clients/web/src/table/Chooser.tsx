import { Direction, type Move, type View } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { SuitSign } from "../cards/Suit";
import { Button } from "../ui/Button";
import { Segments } from "../ui/choices";
import { unsettle } from "../ui/presses";
import { answersIn, nearest, parts, suitIn } from "./offers";
import type { Turn } from "./turn";
import { capital, DIRECTION_WORDS, highBid, isPartner, moveWords } from "./words";

function face(view: View, answer: string): ComponentChildren {
  const suit = suitIn(answer);
  if (suit)
    return (
      <>
        <SuitSign suit={suit} />
        <span class="spoken">{capital(answer)}</span>
      </>
    );
  const meaning =
    (answer === DIRECTION_WORDS[Direction.UPTOWN] && view.words?.uptown) ||
    (answer === DIRECTION_WORDS[Direction.DOWNTOWN] && view.words?.downtown);
  return (
    <>
      {capital(answer)} {meaning && <small>{meaning}</small>}
    </>
  );
}

interface Draft {
  move?: Move;
  /** Whether the rows show `move`. Until then, Pass is the main button. */
  begun: boolean;
  /** The suit that the player or the hint has picked. The page never picks one. */
  suit?: string;
}

function firstDraft(view: View, offers: Move[], canPass: boolean, hinted?: Move): Draft {
  const suitOf = (move: Move) => parts(move).find(([, answer]) => suitIn(answer))?.[1];
  if (hinted && parts(hinted).length > 0) return { move: hinted, begun: true, suit: suitOf(hinted) };
  const passes = canPass && (!!hinted || isPartner(view, highBid(view)?.seat));
  return { move: offers[0], begun: offers.length > 0 && !passes };
}

interface Props {
  view: View;
  turn: Turn;
  /** The panel's first line, given what the drafted bid needs. */
  heading(needs: ComponentChildren): ComponentChildren;
}

/** Lays the legal bids or declarations out in rows, so that whatever is picked is one of them. */
export function Chooser({ view, turn, heading }: Props) {
  const moves = view.prompt?.legalMoves ?? [];
  const pass = moves.find(({ kind }) => kind.case === "bid" && kind.value.isPass);
  const offers = moves.filter((move) => parts(move).length > 0);
  const fresh = () => ({ ...firstDraft(view, offers, !!pass, turn.hint?.move), hint: turn.hint });
  const [kept, setDraft] = useState(fresh);
  const draft = kept.hint === turn.hint ? kept : fresh();
  const { move, begun } = draft;

  const rows = (move ? parts(move) : [])
    .map(([question, answer], row) => {
      const open = !begun || (!!suitIn(answer) && answer !== draft.suit);
      return { question, row, answers: answersIn(offers, row), picked: open ? undefined : answer };
    })
    .filter(({ answers }) => answers.length > 1);
  const chosen = (begun || rows.length === 0) && rows.every(({ picked }) => picked !== undefined) && move;
  const pick = (row: number, answer: string) =>
    setDraft({
      ...draft,
      move: move && nearest(offers, move, row, answer),
      begun: true,
      suit: suitIn(answer) ? answer : draft.suit,
    });
  const confirmOnEnter = (event: KeyboardEvent) => {
    const radio = event.target;
    if (event.key !== "Enter" || !(radio instanceof HTMLInputElement)) return;
    event.preventDefault();
    if (!radio.checked) {
      radio.click();
      unsettle(radio);
    } else if (chosen) turn.move(chosen);
  };
  const level = move?.kind.case === "bid" && move.kind.value.level;
  return (
    <>
      {heading(
        level && (
          <small class="needs">
            A bid of {level} needs {view.words?.booksNeeded[level]}&nbsp;books
          </small>
        ),
      )}
      <fieldset class="chooser" disabled={!!turn.sent} onKeyDown={confirmOnEnter}>
        {rows.map(({ question, row, answers, picked }) => (
          <Segments
            key={question}
            label={question}
            choices={answers.map((answer) => [answer, face(view, answer)] as const)}
            value={picked ?? ""}
            onChange={(answer) => pick(row, answer)}
          />
        ))}
        <div class="deeds">
          {pass && (
            <Button kind={begun ? undefined : "primary"} onClick={() => turn.move(pass)}>
              Pass
            </Button>
          )}
          {move && (
            <Button kind={begun ? "primary" : undefined} disabled={!chosen} onClick={() => chosen && turn.move(chosen)}>
              {chosen ? moveWords(chosen) : begun ? "Pick a trump" : "Pick a bid"}
            </Button>
          )}
        </div>
      </fieldset>
    </>
  );
}
