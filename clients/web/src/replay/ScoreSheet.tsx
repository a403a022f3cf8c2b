import "./score-sheet.css";
import { classes } from "../ui/classes";
import { TEAMS } from "./case";
import { Sentence } from "./Sentence";
import type { Case, Position, Row, TeamCounts } from "./schema";

/** In characters: the longest name that a phone has room for above a column. */
const SHORT_NAME = 2;
const COLUMNS = { WRONG_BOOKS: "Books", WRONG_POINTS: "Points" };

interface Props {
  shown: Case;
  onShow?: (position: Position) => void;
}

export function ScoreSheet({ shown, onShow }: Props) {
  const { standing, rows, rules, sides, outcome } = shown;
  // Of a result, a bye or a forfeit, the verdict has said all there is.
  if (rows.length === 0 && outcome.length > 0) return null;
  const long = TEAMS.some((team) => sides[team].length > SHORT_NAME);
  return (
    <section class="panel report-sheet">
      <h2>Score sheet</h2>
      <p>{standing}</p>
      {rows.length > 0 && (
        <table>
          <thead>
            <tr>
              <th rowSpan={2} scope="col">
                Hand
              </th>
              <th rowSpan={2} scope="col" class="words">
                Contract
              </th>
              {["Books", "Points", "Score"].map((name) => (
                <th key={name} colSpan={2} scope="colgroup">
                  {name}
                </th>
              ))}
            </tr>
            <tr class={classes(long && "long-names")}>
              {[...TEAMS, ...TEAMS, ...TEAMS].map((team, at) => (
                <th key={at} scope="col">
                  <bdi>{sides[team]}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          {rows.map((row) => (
            <HandRows key={row.number} row={row} shown={shown} onShow={onShow} />
          ))}
        </table>
      )}
      {rows.some(({ books }) => books) && <p class="muted key">{rules?.kittyBook}</p>}
    </section>
  );
}

function HandRows({ row, shown, onShow }: Props & { row: Row }) {
  const { number, ruled } = row;
  const wrong = shown.findings.filter(({ hand, reason }) => hand === number && reason in COLUMNS);
  const disputed = (reason: keyof typeof COLUMNS) => wrong.some((each) => each.reason === reason);
  const remarks = [...wrong.map(({ message }) => message), ...row.rulings.map((text) => `Ruling: ${text}`)];
  return (
    <tbody>
      <tr class={ruled ? "overruled" : undefined}>
        <th scope="rowgroup" rowSpan={1 + remarks.length + (ruled ? 1 : 0)}>
          {onShow && shown.hands.some((hand) => hand.number === number) ? (
            <button
              type="button"
              class="button"
              aria-label={`Show hand ${number} on the table`}
              onClick={() => onShow({ hand: number, step: 0 })}
            >
              {number}
            </button>
          ) : (
            number
          )}
        </th>
        <td class="words">
          <bdi>{row.contract}</bdi> <div class="muted">{row.outcome}</div>
          {row.substitutes.map((text) => (
            <div key={text} class="muted">
              {text}
            </div>
          ))}
        </td>
        <Pair tally={row.books} disputed={disputed("WRONG_BOOKS")} />
        <Pair tally={row.points} disputed={disputed("WRONG_POINTS")} signed />
        <Pair tally={ruled ? null : row.score} />
      </tr>
      {ruled && (
        <tr class="ruled">
          <td class="words">As ruled</td>
          <Pair tally={ruled.books} />
          <Pair tally={ruled.points} signed />
          <Pair tally={row.score} />
        </tr>
      )}
      {remarks.map((text, at) => (
        <tr key={at} class="remark">
          <td class="words" colSpan={7}>
            {at < wrong.length && <span class="sign sign-bad">!</span>} <Sentence text={text} names={shown.named} />
          </td>
        </tr>
      ))}
    </tbody>
  );
}

function Pair({ tally, signed, disputed }: { tally: TeamCounts | null; signed?: boolean; disputed?: boolean }) {
  return (
    <>
      {TEAMS.map((team) => (
        <td key={team} class={disputed ? "disputed" : undefined}>
          {tally ? `${signed && tally[team] > 0 ? "+" : ""}${tally[team]}` : "–"}
          {disputed && <span class="spoken">, not as the table had it</span>}
        </td>
      ))}
    </>
  );
}
