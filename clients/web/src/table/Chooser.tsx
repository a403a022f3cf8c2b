import type { Move } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { SUIT_WORDS } from "../cards/names";
import { SuitSign } from "../cards/Suit";
import { Button } from "../ui/Button";
import { Segments } from "../ui/choices";
import type { Turn } from "./turn";
import { ACES_WORDS, capital, DIRECTION_WORDS, moveWords, TRUMP_SUITS, trumpWords } from "./words";

/** A move's answers to the questions that it is asked in, widest first. */
function parts({ kind }: Move): [question: string, answer: string][] {
  if (kind.case === "declaration") {
    const { trump, direction, aces } = kind.value;
    return [
      ["Trump", trumpWords(trump) ?? ""],
      ["Direction", DIRECTION_WORDS[direction] ?? ""],
      ["Aces", ACES_WORDS[aces] ?? ""],
    ];
  }
  if (kind.case !== "bid" || kind.value.isPass) return [];
  const { level, direction, trump } = kind.value;
  const way = DIRECTION_WORDS[direction];
  return [
    ["Number", `${level}`],
    ["Kind", way ?? trumpWords(trump) ?? "with a trump"],
    ["Trump", way ? (trumpWords(trump) ?? "later") : ""],
  ];
}

function face(answer: string): ComponentChildren {
  const suit = Object.values(TRUMP_SUITS).find((each) => SUIT_WORDS[each] === answer);
  if (!suit) return capital(answer);
  return (
    <>
      <SuitSign suit={suit} />
      <span class="spoken">{capital(answer)}</span>
    </>
  );
}

const answerOf = (move: Move, row: number) => parts(move)[row]?.[1] ?? "";

/** Of the moves with this answer in this row, the first that keeps most of the other answers of `from`. */
function nearest(offers: Move[], from: Move, row: number, answer: string): Move | undefined {
  return parts(from).reduce(
    (left, [, kept], other) => {
      const keeping = left.filter((move) => answerOf(move, other) === kept);
      return keeping.length > 0 ? keeping : left;
    },
    offers.filter((move) => answerOf(move, row) === answer),
  )[0];
}

/** Lays the legal bids or declarations out in rows, so that whatever is picked is one of them. */
export function Chooser({ moves, turn }: { moves: Move[]; turn: Turn }) {
  const pass = moves.find(({ kind }) => kind.case === "bid" && kind.value.isPass);
  const offers = moves.filter((move) => parts(move).length > 0);
  const hinted = turn.hint?.move;
  const [chosen, choose] = useState(hinted && parts(hinted).length > 0 ? hinted : offers[0]);
  return (
    <>
      {chosen &&
        parts(chosen).map(([question, picked], row) => {
          // From the end, since the lowest level may lack some kinds.
          const answers = [...new Set(offers.map((move) => answerOf(move, row)).reverse())].reverse().filter(Boolean);
          const choices = answers.map((answer) => [answer, face(answer)] as const);
          const pick = (answer: string) => choose(nearest(offers, chosen, row, answer));
          return (
            answers.length > 1 && (
              <Segments key={question} label={question} choices={choices} value={picked} onChange={pick} />
            )
          );
        })}
      <div class="deeds">
        {pass && <Button onClick={() => turn.move(pass)}>Pass</Button>}
        {chosen && (
          <Button kind="primary" onClick={() => turn.move(chosen)}>
            {moveWords(chosen)}
          </Button>
        )}
      </div>
    </>
  );
}
