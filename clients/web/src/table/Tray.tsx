import { Phase, type Seat, type View } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { cardWords } from "../cards/names";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Icon } from "../ui/Icon";
import { absenceWords, isAbsent } from "./absence";
import { Chooser } from "./Chooser";
import { type Frame, seqOf } from "./feed";
import { notices } from "./news";
import { status } from "./status";
import { Trouble } from "./Trouble";
import type { Turn } from "./turn";
import { moveWords } from "./words";

/** For how many entries a notice stays up. */
const NOTICE_STAYS = 6;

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
  const news = notices(events.filter(({ seq }) => seq > seqOf(view) - NOTICE_STAYS));
  const { hint } = turn;
  const absent = !away && view.prompt?.turn && isAbsent(view, view.prompt.turn) && view.prompt.turn;
  const heading = (needs?: ComponentChildren) => (
    <div class="status">
      <p aria-live="polite">{absent ? absenceWords(view, absent) : status(frame, turn)}</p>
      {needs}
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
        <Button kind="quiet" disabled={!!turn.sent} onClick={turn.askHint}>
          <Icon name="hint" /> Hint
        </Button>
      )}
    </div>
  );
  const troubled = turn.unanswered || !!turn.error;
  return (
    <div class={classes("tray", due && "due", choosing && "choosing")}>
      <div class="remarks">
        {news.length > 0 && !hint && !troubled && <p class="remark">{news.slice(-2).join(" ")}</p>}
        {hint?.move && !troubled && (
          <p class="remark" role="alert">
            <strong>{moveWords(hint.move)}.</strong> {hint.reason}
          </p>
        )}
        {!!view.prompt?.turn && <Trouble turn={turn} />}
      </div>
      <div class="controls">
        {choosing ? <Chooser key={turn.of} view={view} turn={turn} heading={heading} /> : heading()}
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
        disabled={!ready || !!turn.sent}
        onClick={() => turn.move({ kind: { case: "discard", value: { cards: raised } } })}
      >
        {ready ? "Discard" : `${raised.length} of ${wanted}`}
      </Button>
    );
  }
  const [card] = raised;
  const claim = view.prompt?.optionalMoves.find(({ kind }) => kind.case === "claim");
  return (
    <>
      {claim && (
        <Button kind={card ? undefined : "primary"} disabled={!!turn.sent} onClick={() => turn.move(claim)}>
          {moveWords(claim)}
        </Button>
      )}
      {card && (
        <Button
          kind="primary"
          disabled={!!turn.sent}
          label={`Play the ${cardWords(card)}`}
          onClick={() => turn.play(card)}
        >
          Play it
        </Button>
      )}
    </>
  );
}
