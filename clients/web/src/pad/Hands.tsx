import { nameOf } from "../desk/players";
import { TEAMS } from "../replay/case";
import type { Row } from "../replay/schema";
import { count, number } from "../table/words";
import { Button } from "../ui/Button";
import { type Game, teamName } from "./game";
import type { Score } from "./scoring";

/** The totals, and how the last hand or the game came to them. */
export function Totals({ game, score }: { game: Game; score: Score }) {
  const totals = score.rows.findLast(Boolean)?.score ?? { NS: 0, EW: 0 };
  const [winners, ...why] = score.ending;
  const last = game.hands.length - 1;
  return (
    <>
      <dl class="pad-totals">
        {TEAMS.map((team) => (
          <div key={team}>
            <dt>
              <bdi>{teamName(game, team)}</bdi>
            </dt>
            <dd>{number(totals[team])}</dd>
          </div>
        ))}
      </dl>
      <div role="status" class="pad-news">
        {winners && <h2>{winners}</h2>}
        {why.length > 0 && <p>{why.join(" ")}</p>}
        {!score.fresh ? (
          <p>Waiting for the referee. All that you enter is kept, and is scored once it answers.</p>
        ) : (
          last >= 0 && (
            <p>
              Hand {last + 1}:{" "}
              {[...reasons(score.rows[last]), ...(score.faults[last] ?? [])].join(" ") ||
                (game.hands[last]?.misdeal ? "a misdeal." : "not scored.")}
            </p>
          )
        )}
      </div>
    </>
  );
}

export function Hands({ game, score, onFix }: { game: Game; score: Score; onFix(at: number): void }) {
  return (
    <ol class="pad-hands">
      {game.hands.map(({ bidder, level, kind, books }, at) => {
        const row = score.rows[at];
        return (
          <li key={at}>
            <h3>
              {at + 1}. {bidder ? <bdi>{nameOf(game, bidder)}</bdi> : "Misdeal"}
              {bidder && `, ${level} ${kind}, ${count(books, "book")}`}
            </h3>
            <Button label={`Correct hand ${at + 1}`} onClick={() => onFix(at)}>
              Correct
            </Button>
            {reasons(row).map((text) => (
              <p key={text}>{text}</p>
            ))}
            {score.faults[at]?.map((text) => (
              <p key={text} class="problem">
                {text}
              </p>
            ))}
            {bidder && !row?.late && (
              <p class="muted">
                {row ? `Score: ${TEAMS.map((team) => number(row.score[team])).join(" to ")}` : "Not scored yet."}
              </p>
            )}
          </li>
        );
      })}
    </ol>
  );
}

function reasons(row?: Row): string[] {
  return row && !row.late ? [row.penalty, row.why].filter(Boolean) : [];
}
