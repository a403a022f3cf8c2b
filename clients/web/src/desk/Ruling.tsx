import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Issue, withoutAdvice } from "../replay/case";
import { opening } from "../replay/place";
import { Reports } from "../replay/Reports";
import type { Case, WantedCards } from "../replay/schema";
import { needsKey } from "../server";
import { HouseRules, type RulesChoice } from "../start/HouseRules";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useTitle } from "../ui/hooks";
import { Masthead } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { printable } from "../ui/printable";
import { type Asking, type Judged, judge, useAudit } from "./audits";
import { HeldCards } from "./HeldCards";
import { Keeping, Waiting } from "./Keeping";
import { withLines } from "./record";

/** A record's text, or a file. */
interface Given {
  content: string | (() => Promise<Blob>);
  name?: string;
  /** The lines to send beside it. */
  answers?: string[];
}

/** Each `from` is a place among those `given`. */
interface Props {
  given: readonly Given[];
  /** The one to open at, in place of the worst. */
  first?: number;
  asking: Asking;
  /** Whether the record was tapped in, so that the director has no lines to type, and sets its rules elsewhere. */
  tapped?: boolean;
  onAsk(asking: Asking): void;
  /** Goes back to where `source` can be changed. */
  onFix(from: number, source: string, fault?: Issue): void;
  onAnswer?(from: number, line: string): void;
  onHeld?(from: number, wanted: WantedCards, cards: string[]): void;
  /** Stands above the buttons. */
  note?(from: number): ComponentChildren;
  /** The last of the buttons. */
  leave(inView: InView): ComponentChildren;
}

export interface InView {
  shown: Case;
  from: number;
  /** False while a change is being judged. */
  fresh: boolean;
}

/** A game, with the place of its file. */
interface Game extends Judged {
  from: number;
}

/** The line that gives a seat's cards in the record's own terms. */
export function lineOf({ before, after }: WantedCards, cards: readonly string[]): string {
  return before + cards.join(" ") + after;
}

/** The verdict on what was given, and what the director can do next. */
export function Ruling(props: Props) {
  const { given, asking } = props;
  const { answer, fresh, busy, trouble } = useAudit((stop) => judgeAll(props, stop), JSON.stringify([given, asking]));
  useTitle("The ruling");
  return (
    <>
      <Masthead />
      <main class="report-page">
        {!answer && <h1 class="spoken">The ruling</h1>}
        {trouble}
        <Waiting busy={busy} solving={asking.solve} />
        {answer?.failures.map((failure) => (
          <Problem key={failure} error={failure} />
        ))}
        {answer ? (
          <Ruled {...props} games={answer.games} fresh={fresh} />
        ) : props.tapped ? (
          <div class="row">
            <Button onClick={() => props.onFix(0, "")}>Back to the books</Button>
          </div>
        ) : (
          <a href="#desk">Back to the desk</a>
        )}
      </main>
    </>
  );
}

/** One at a time, and the worst first. A file that fails does not keep the others from being judged. */
async function judgeAll(
  { given, asking, tapped }: Props,
  stop: AbortSignal,
): Promise<{ games: Game[]; failures: string[] }> {
  const games: Game[] = [];
  const failures: string[] = [];
  for (const [from, { content, name, answers = [] }] of given.entries()) {
    try {
      const file = typeof content === "string" ? content : await content();
      const { shown, page } = await judge(file, { ...asking, page: true, generated: tapped, stop }, name, answers);
      // The answers go with the text into the editor, or they would be asked for again.
      const source = shown.source && withLines(shown.source, answers);
      for (const game of [shown, ...(shown.others ?? [])])
        games.push({ shown: { ...(game.kind === "log" ? withoutAdvice(game) : game), source }, page, from });
    } catch (error) {
      if (needsKey(error) || !name || stop.aborted) throw error;
      failures.push(`${printable(name)} was not judged. ${(error as Error).message}`);
    }
  }
  if (games.length === 0) throw new Error(failures.join(" "));
  return { games: games.sort((one, other) => other.shown.urgency - one.shown.urgency), failures };
}

function Ruled(props: Props & { games: Game[]; fresh: boolean }) {
  const { games, asking, fresh, first, tapped, onFix, onHeld, onAnswer } = props;
  const onAsk = (more: Asking) => props.onAsk({ ...asking, ...more });
  const cases = useMemo(() => games.map(({ shown }) => shown), [games]);
  const [place, setPlace] = useState(() => opening(cases));
  const [holder, setHolder] = useState<WantedCards>();
  const [rules, setRules] = useState<RulesChoice>();
  const frame = useRef<HTMLDivElement>(null);
  // Solving changes none of this, and so leaves the reader where they were.
  const gist = JSON.stringify(
    cases.map(({ findings, questions, openPlays, rows }) => [
      findings,
      questions,
      openPlays,
      rows.map(({ score }) => score),
    ]),
  );
  useLayoutEffect(() => {
    const at = games.findIndex(({ from }) => from === first);
    setPlace(opening(cases, Math.max(at, 0)));
    frame.current?.querySelector("h1")?.focus();
  }, [gist]);

  const current = games[place.file];
  if (!current) return null;
  const { shown, from } = current;
  const { source } = shown;
  const fault = shown.verdict === "unreadable" ? shown.findings[0] : undefined;
  const asked = shown.questions.length > 0;
  const answering = onAnswer && { waiting: !fresh, onAnswer: (line: string) => onAnswer(from, line) };
  const wanted = onHeld ? wantedIn(shown, place.hand, tapped) : [];
  const logs = cases.filter(({ kind }) => kind === "log").length;
  const note = props.note?.(from);
  const actions = (
    <>
      {source && fault?.line && <Excerpt source={source} line={fault.line} />}
      {note && <p class="muted desk-note">{note}</p>}
      <div class="row desk-actions">
        {wanted.map((each) => (
          <Button key={each.seat} kind="primary" disabled={!fresh} onClick={() => setHolder(each)}>
            <span>
              Enter <bdi>{each.name}</bdi>'s cards{shown.rows.length > 1 && ` in hand ${each.hand}`}
            </span>
          </Button>
        ))}
        {source !== undefined && (
          <Button kind={fault && !asked ? "primary" : undefined} onClick={() => onFix(from, source, fault)}>
            {tapped ? "Change the cards" : fault?.line && !asked ? `Fix line ${fault.line}` : "Change the record"}
          </Button>
        )}
        {!tapped && logs === 0 && source && (
          <Button onClick={() => setRules(asking.rules ?? rulesOf(shown))}>Other rules</Button>
        )}
        {logs === cases.length && !asking.sealedHere && (
          <Button
            warning="Ask this only of a game that was played on this server. A log from anywhere else will fail."
            onClick={() => onAsk({ sealedHere: true })}
          >
            Check this server's seal
          </Button>
        )}
        {!fault && <Keeping judged={current} onSolve={asking.solve ? undefined : () => onAsk({ solve: true })} />}
        {props.leave({ shown, from, fresh })}
      </div>
    </>
  );
  return (
    <div ref={frame}>
      <Reports cases={cases} place={place} onPlace={setPlace} answering={answering} actions={actions} />
      {holder && (
        <HeldCards
          holder={holder}
          deck={shown.rules?.deck}
          onClose={() => setHolder(undefined)}
          onDone={(cards) => {
            if (cards.length > 0 || tapped) onHeld?.(from, holder, cards);
            setHolder(undefined);
          }}
        />
      )}
      {rules && (
        <Dialog title="Judge by these rules" onClose={() => setRules(undefined)}>
          <HouseRules value={rules} onChange={setRules} />
          <div class="desk-bar">
            <Button
              kind="primary"
              onClick={() => {
                onAsk({ rules });
                setRules(undefined);
              }}
            >
              Judge again
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}

function rulesOf({ rules }: Case): RulesChoice {
  const [preset = "standard", ...options] = rules?.name.split(", ") ?? [];
  return { preset, options: Object.fromEntries(options.map((option) => option.split("="))) };
}

/** Those of the hand in view, or else of the first that wants any. In a text, a second line for one seat is an error. */
function wantedIn(shown: Case, inView: number, tapped?: boolean): WantedCards[] {
  const wanted = shown.wanted.filter(({ listed }) => tapped || !listed);
  const first = wanted.find(({ hand }) => hand === inView) ?? wanted[0];
  return wanted.filter(({ hand }) => hand === first?.hand);
}

/** A line among its neighbours. */
function Excerpt({ source, line }: { source: string; line: number }) {
  const first = Math.max(line - 2, 1);
  const lines = source
    .trimEnd()
    .split("\n")
    .slice(first - 1, line + 2);
  return (
    <ol class="desk-record excerpt" aria-label="The record">
      {lines.map((text, at) => {
        const shortened = printable(text.replaceAll("\t", "  ").slice(0, 200));
        return (
          <li key={at}>
            <span class="muted">{first + at}</span>
            {first + at === line ? <mark>{shortened}</mark> : <span>{shortened}</span>}
          </li>
        );
      })}
    </ol>
  );
}
