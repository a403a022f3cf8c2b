import "./reports.css";
import type { ComponentChildren } from "preact";
import { useCallback, useEffect, useMemo, useRef } from "preact/hooks";
import { isolated } from "../ui/printable";
import { during, TEAMS } from "./case";
import { Grounds, RuleSheet } from "./Grounds";
import { usePrintout } from "./Printout";
import { opening, type Place } from "./place";
import type { Answering } from "./Questions";
import { Replay } from "./Replay";
import { ScoreSheet } from "./ScoreSheet";
import type { Case, Position } from "./schema";
import { Verdict } from "./Verdict";

interface Props {
  /** The worst first. */
  cases: readonly Case[];
  place: Place;
  /** The same function each time, so that a step does not draw the score sheet anew. */
  onPlace: (place: Place) => void;
  answering?: Answering;
  /** Stands under the ruling: what the reader can do next. */
  actions?: ComponentChildren;
  /** Stands beside the slider. */
  link?: ComponentChildren;
}

/** The verdict, the replay and the score sheet of one file or game among any number. The page and the desk both show it. */
export function Reports({ cases, place, onPlace, answering, actions, link }: Props) {
  const { file } = place;
  const shown = cases[file];
  const stage = useRef<HTMLDivElement>(null);
  const show = useCallback(
    (position: Position) => {
      onPlace({ ...position, file, viewer: "open" });
      stage.current?.scrollIntoView();
      stage.current?.querySelector<HTMLElement>(".step-next")?.focus({ preventScroll: true });
    },
    [file, onPlace],
  );
  const below = useMemo(
    () =>
      shown?.rules && (
        <>
          <ScoreSheet shown={shown} onShow={show} />
          <Grounds shown={shown} />
          <RuleSheet sheet={shown.rules.sheet} />
        </>
      ),
    [shown, show],
  );
  const solved = cases.some(({ hands }) => hands.some(({ bestPlay }) => bestPlay));
  const cameSolved = useRef(solved);
  useEffect(() => {
    // It was asked for at the top, and on a phone it appears below the table.
    if (solved && !cameSolved.current) document.querySelector(".best-play")?.scrollIntoView({ block: "nearest" });
  }, [solved]);
  usePrintout(cases, place);
  if (!shown) return null;
  const hand = shown.hands.find(({ number }) => number === place.hand);
  return (
    <div class="reports">
      {(cases.length > 1 || shown.game) && (
        <Files cases={cases} file={file} onFile={(file) => onPlace(opening(cases, file))} />
      )}
      <Verdict key={file} shown={shown} onShow={show} answering={answering}>
        {actions}
      </Verdict>
      {hand && (
        <Replay shown={during(shown, hand)} hand={hand} place={place} onPlace={onPlace} stage={stage}>
          {link}
        </Replay>
      )}
      {below}
    </div>
  );
}

function Files({ cases, file, onFile }: { cases: readonly Case[]; file: number; onFile: (file: number) => void }) {
  const verdicts = cases.map(({ verdict }) => verdict);
  const counts = [...new Set(verdicts)].map((one) => `${verdicts.filter((each) => each === one).length} ${one}`);
  const games = cases.filter(({ game }) => game);
  const held = new Map(games.map(({ file, game }) => [file, game?.of ?? 0]));
  const leftOut = [...held.values()].reduce((sum, count) => sum + count, 0) - games.length;
  return (
    <nav class="panel report-files" aria-label={games.length > 0 ? "Games" : "Files"}>
      <p>
        <b>
          {cases.length} {games.length > 0 ? "game" : "file"}
          {cases.length > 1 && "s"}:
        </b>{" "}
        {counts.join(", ")}
      </p>
      {leftOut > 0 && (
        <p class="muted">
          There is no room here for {leftOut.toLocaleString("en")} more. Each file's worst games are listed, and{" "}
          <code>referee audit</code> shows them all.
        </p>
      )}
      <ul>
        {cases.map((each, at) => (
          <li key={at}>
            <button type="button" class={each.verdict} aria-current={at === file} onClick={() => onFile(at)}>
              <span>
                <bdi>{nameOf(each) || `File ${at + 1}`}</bdi>
                {each.game && <small class="muted"> {teamsOf(each)}</small>}
              </span>{" "}
              <b>{each.verdict}</b>
            </button>
          </li>
        ))}
      </ul>
    </nav>
  );
}

function nameOf({ file, game }: Case): string {
  if (!game) return file;
  return file ? `${file}, game ${game.number}` : `Game ${game.number}`;
}

/** Only those with names: a bye has one team. */
function teamsOf({ sides }: Case): string {
  return TEAMS.flatMap((team) => (sides[team] === team ? [] : isolated(sides[team]))).join(" vs ");
}
