import { Phase, type Seat, type View } from "bid-whist-client";
import { cardWords } from "../cards/names";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/Problem";
import { absenceWords, isAbsent } from "./absence";
import { Chooser } from "./Chooser";
import { type Frame, seqOf } from "./feed";
import { notice } from "./news";
import type { Turn } from "./turn";
import { count, does, letter, moveWords, nameOf, playerAt } from "./words";

/** For how many entries a notice stays up. */
const NOTICE_STAYS = 6;

function status({ view, taken }: Frame, due: boolean): string {
  const { phase, turn, discard, deadline } = view.prompt ?? {};
  const goesOn = !!view.clock || view.players.some(({ seat, bot }) => !bot && !view.away.includes(seat));
  if (view.away.includes(view.seat)) return goesOn ? "A bot plays for you" : "The game waits for you";
  if (view.away.length > 0 && !goesOn) return "Everybody is away";
  // A running clock must not wait for the trick to be swept up.
  if (taken && !(due && deadline)) return `${does(view, taken.winner, "take")} the book`;
  if (!turn) return "";
  const seat = letter(turn);
  if (seat && !playerAt(view, seat)) return `Waiting for somebody to sit ${nameOf(view, seat)}`;
  if (turn === view.seat && !due) return "";
  const who = nameOf(view, turn);
  const leads = view.trick.length === 0;
  const said: Partial<Record<Phase, [own: string, other: string]>> = {
    [Phase.BIDDING]: ["Your bid", `${who} is bidding…`],
    [Phase.DECLARING]: ["Name your game", `${who} is naming the game…`],
    [Phase.DISCARDING]: [`Pick ${count(discard?.count ?? 0, "card")} to discard`, `${who} is discarding…`],
    [Phase.PLAYING]: leads ? ["Your lead", `${who} to lead…`] : ["Your turn", `${who} to play…`],
  };
  return (phase && said[phase]?.[due ? 0 : 1]) || "";
}

interface Props {
  frame: Frame;
  turn: Turn;
  onBack(): void;
  onCover?(seat: Seat): void;
}

/** Says whose turn it is, and holds every control of the viewer's own. */
export function Tray({ frame, turn, onBack, onCover }: Props) {
  const { view, events } = frame;
  const phase = view.prompt?.phase;
  const away = view.away.includes(view.seat);
  const due = turn.due && !!view.prompt?.turn;
  const choosing = due && (phase === Phase.BIDDING || phase === Phase.DECLARING);
  const notices = events
    .filter(({ seq }) => seq > seqOf(view) - NOTICE_STAYS)
    .flatMap((event) => notice(view, event) ?? []);
  const { hint } = turn;
  const absent = !away && view.prompt?.turn && isAbsent(view, view.prompt.turn) && view.prompt.turn;
  return (
    <div class={classes("tray", due && "due", choosing && "choosing", !!absent && "stalled")}>
      <div class="remarks">
        {notices.length > 0 && !hint && <p class="remark">{notices.slice(-2).join(" ")}</p>}
        {hint?.move && (
          <p class="remark" role="alert">
            <strong>{moveWords(hint.move)}.</strong> {hint.reason}
          </p>
        )}
        <Problem error={turn.error} />
      </div>
      <div class="controls">
        <div class="status">
          <p aria-live="polite">{absent ? absenceWords(view, absent) : status(frame, due)}</p>
          {!!absent && onCover && (
            <Button kind="primary" onClick={() => onCover(absent)}>
              Let a bot cover
            </Button>
          )}
          {away && (
            <Button kind="primary" onClick={onBack}>
              I'm back
            </Button>
          )}
          {due && !choosing && <CardDeeds key={turn.of} view={view} turn={turn} />}
          {due && !view.noHints && (
            <Button kind="quiet" onClick={turn.askHint}>
              <Icon name="hint" /> Hint
            </Button>
          )}
        </div>
        {choosing && <Chooser key={`${turn.of} ${hint?.seq}`} moves={view.prompt?.legalMoves ?? []} turn={turn} />}
      </div>
    </div>
  );
}

function CardDeeds({ view, turn }: { view: View; turn: Turn }) {
  const { raised } = turn;
  const wanted = view.prompt?.discard?.count;
  if (wanted) {
    const ready = raised.length === wanted;
    return (
      <Button
        kind="primary"
        disabled={!ready}
        onClick={() => turn.move({ kind: { case: "discard", value: { cards: raised } } })}
      >
        {ready ? "Discard" : `${raised.length} of ${wanted}`}
      </Button>
    );
  }
  const [card] = raised;
  const claim = view.prompt?.optionalMoves.find(({ kind }) => kind.case === "claim");
  if (card)
    return (
      <Button kind="primary" label={`Play the ${cardWords(card)}`} onClick={() => turn.play(card)}>
        Play it
      </Button>
    );
  return claim ? (
    <Button kind="primary" onClick={() => turn.move(claim)}>
      {moveWords(claim)}
    </Button>
  ) : null;
}
