import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { SEATS, type Seat, UNKNOWN } from "../cards/names";
import { during, type Issue } from "../replay/case";
import { opening } from "../replay/place";
import { Reports } from "../replay/Reports";
import { cardsIn, playsOf, sceneAt } from "../replay/scene";
import type { Case } from "../replay/schema";
import { HouseRules, type RulesChoice } from "../start/HouseRules";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useTitle } from "../ui/hooks";
import { Masthead } from "../ui/Page";
import { printable } from "../ui/printable";
import { type Asking, type Judged, judge, useAudit } from "./audits";
import { HeldCards, type Holder } from "./HeldCards";
import { Keeping, Waiting } from "./Keeping";
import { withLines } from "./notebook";

interface Props {
  /** A record's text, or files. */
  given: string | readonly File[];
  /** Goes back to where `source` can be changed. */
  onFix(source: string, fault?: Issue): void;
  /** Adds a seat's unplayed cards to `source`. */
  onHeld(source: string, seat: Seat, cards: string[]): void;
  /** Adds an answer's line to the text. Without it, answers are sent beside what was given. */
  onAnswer?(line: string): void;
  /** Whether the record was tapped in, and so has its rules changed where its contract is. */
  tapped?: boolean;
}

/** A game, with what is known of its file. */
interface Game extends Judged {
  /** The file's place among those given. */
  from: number;
  /** The lines that were sent beside the file. */
  answers: string[];
}

/** The answers for each file, by its place, and the file that was answered last. */
interface Answered {
  lines: Record<number, string[]>;
  last?: number;
}

/** The verdict on what was given, and what the director can do next. */
export function Ruling({ given, onFix, onHeld, onAnswer, tapped }: Props) {
  const [asking, setAsking] = useState<Asking>({ page: true });
  const [answered, setAnswered] = useState<Answered>({ lines: {} });
  const question = useMemo(() => ({ given, asking, answered }), [given, asking, answered]);
  const { answer, fresh, busy, trouble } = useAudit(() => judgeAll(given, asking, answered), question);
  useTitle("The ruling");
  return (
    <>
      <Masthead />
      <main class="report-page">
        {!answer && <h1 class="spoken">The ruling</h1>}
        {trouble}
        <Waiting busy={busy} solving={asking.solve} />
        {answer ? (
          <Ruled
            {...{ games: answer, asking, fresh, onFix, onHeld, onAnswer, tapped }}
            first={answered.last}
            onAsk={(more) => setAsking({ ...asking, ...more })}
            onAnswers={(from, lines) => setAnswered({ lines: { ...answered.lines, [from]: lines }, last: from })}
          />
        ) : (
          <a href="#desk">Back to the desk</a>
        )}
      </main>
    </>
  );
}

/** One at a time. The worst comes first. */
async function judgeAll(given: Props["given"], asking: Asking, answered: Answered): Promise<Game[]> {
  const all: Game[] = [];
  for (const [from, each] of (typeof given === "string" ? [given] : given).entries()) {
    const answers = answered.lines[from] ?? [];
    const { shown, page } = await judge(each, asking, answers);
    // The answers go with the text into the editor, or they would be asked for again.
    const source = shown.source && withLines(shown.source, answers);
    for (const game of [shown, ...(shown.others ?? [])]) all.push({ shown: { ...game, source }, page, from, answers });
  }
  return all.sort((one, other) => other.shown.urgency - one.shown.urgency);
}

interface RuledProps extends Omit<Props, "given"> {
  games: Game[];
  asking: Asking;
  fresh: boolean;
  /** The file to open at, in place of the worst. */
  first?: number;
  onAsk(more: Asking): void;
  onAnswers(from: number, lines: string[]): void;
}

function Ruled({ games, asking, fresh, first, onAsk, onAnswers, onFix, onHeld, onAnswer, tapped }: RuledProps) {
  const cases = useMemo(() => games.map(({ shown }) => shown), [games]);
  const [place, setPlace] = useState(() => opening(cases));
  const [holder, setHolder] = useState<Holder>();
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
  const { shown, from, answers } = current;
  const { source } = shown;
  const fault = shown.verdict === "unreadable" ? shown.findings[0] : undefined;
  const asked = shown.questions.length > 0;
  const answering = { waiting: !fresh, onAnswer: onAnswer ?? ((line: string) => onAnswers(from, [...answers, line])) };
  const wanted = holdersIn(shown, tapped);
  const logs = cases.filter(({ kind }) => kind === "log").length;
  const actions = (
    <>
      {source && fault?.line && <Excerpt source={source} line={fault.line} />}
      {answers.length > 0 && (
        <p class="muted desk-answers">
          The file is not changed. To keep what you answered, add{" "}
          {answers.map((line) => `"${printable(line)}"`).join(" and ")} to it.
        </p>
      )}
      <div class="row desk-actions">
        {wanted.map((each) => (
          <Button key={each.seat} kind="primary" onClick={() => setHolder(each)}>
            <span>
              Enter <bdi>{each.name}</bdi>'s cards
            </span>
          </Button>
        ))}
        {source !== undefined && (
          <Button kind={fault && !asked ? "primary" : undefined} onClick={() => onFix(source, fault)}>
            {tapped ? "Change the cards" : fault?.line && !asked ? `Fix line ${fault.line}` : "Change the record"}
          </Button>
        )}
        {answers.length > 0 && <Button onClick={() => onAnswers(from, [])}>Answer again</Button>}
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
        <a class="button" href="#desk">
          Another hand
        </a>
      </div>
    </>
  );
  return (
    <div ref={frame}>
      <Reports cases={cases} place={place} onPlace={setPlace} answering={answering} actions={actions} />
      {holder && (
        <HeldCards
          holder={holder}
          onClose={() => setHolder(undefined)}
          onDone={(cards) => {
            onHeld(source ?? "", holder.seat, cards);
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

/**
 * The seats whose unplayed cards would settle the last hand of a typed record.
 * Text can only have a line added at its end, so there an earlier game, or a seat that has some listed, is left to the editor.
 */
function holdersIn(shown: Case, tapped?: boolean): Holder[] {
  const hand = shown.hands.at(-1);
  const row = shown.rows.at(-1);
  if (shown.kind !== "typed" || !hand || hand.number !== row?.number) return [];
  if (shown.game && shown.game.number < shown.game.of) return [];
  const scene = sceneAt(shown, hand, Infinity, "open");
  const played = hand.tricks.flatMap(playsOf).map(({ card }) => card);
  return SEATS.flatMap((seat) => {
    const held = cardsIn(scene[seat]);
    const known = held.filter((card) => card !== UNKNOWN);
    const doubted = row.claimOpen || shown.openPlays.some((play) => play.hand === hand.number && play.seat === seat);
    if (!doubted || known.length === held.length || (known.length > 0 && !tapped)) return [];
    const elsewhere = SEATS.flatMap((other) => (other === seat ? [] : cardsIn(scene[other])));
    const used = new Set([...played, ...elsewhere, ...cardsIn(scene.discards)]);
    return { seat, name: during(shown, hand).names[seat], count: held.length, known, used, deck: shown.rules?.deck };
  });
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
