import type { HandResult, Seat, View } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Problem";
import { absenceWords, isAbsent } from "./absence";
import { booksNeeded, ContractWords } from "./Books";
import type { Frame } from "./feed";
import { Exit } from "./framed";
import { CardLine } from "./HandSoFar";
import { GamesWon } from "./Rematch";
import type { Turn } from "./turn";
import {
  count,
  does,
  isLevel,
  listed,
  nameOf,
  number,
  share,
  teamLabel,
  teamNames,
  teamOf,
  teams,
  whyEnded,
} from "./words";

interface Props {
  frame: Frame;
  turn: Turn;
  /** What became of the check of this hand's shuffle. */
  shuffle: ComponentChildren;
  /** The time that is left of the pause. */
  clock: ComponentChildren;
  /** The offer of another game. */
  rematch: ComponentChildren;
  onReplay(hand: number): void;
  onSave(): void;
  onBack(): void;
  onCover?(seat: Seat): void;
}

function headline(view: View, result: HandResult | undefined): string {
  if (view.end) return view.end.winner ? `${teamNames(view, view.end.winner)} win` : "The game is over, with no winner";
  if (!result?.contract) return "All four passed";
  if (result.boston) return `A Boston for ${teamNames(view, result.boston).replace(/^You and/, "you and")}!`;
  return `${teamNames(view, teamOf(result.contract.bidder))} ${result.made ? "made it" : "are set"}`;
}

/** Whether this was to be the last hand, and yet the game goes on. */
function isPlayedOff(view: View): boolean {
  const most = Number(view.rules?.options.max_hands);
  const last = view.lastHand || (most > 0 && view.results.filter(({ contract }) => contract).length >= most);
  return last && isLevel(view);
}

/** The end of a hand, or of the game. */
export function Outcome({ frame, turn, shuffle, clock, rematch, onReplay, onSave, onBack, onCover }: Props) {
  const { view, events } = frame;
  const result = view.results.find(({ hand }) => hand === view.handNumber);
  const ready = events.flatMap(({ kind }) => (kind.case === "playerReady" ? [kind.value.seat] : []));
  const awaited = view.players.filter(({ seat, bot }) => !bot && ![...ready, ...view.away, view.seat].includes(seat));
  const absent = view.end ? [] : awaited.filter(({ seat }) => isAbsent(view, seat));
  const why = view.end
    ? whyEnded(view, view.end)
    : isPlayedOff(view) && "That was to be the last hand, but the totals are level. Another hand breaks the tie.";
  const closed = view.end && !result && view.handNumber > 0 && view.handNumber <= view.givenDeals;
  return (
    <section class="outcome panel" aria-label={view.end ? "The end of the game" : "The end of the hand"}>
      <div>
        <div role="alert">
          <h2>{headline(view, result)}</h2>
        </div>
        {why && <p>{why}</p>}
        {result ? <Played view={view} result={result} /> : !view.end && <p>The hand is thrown in.</p>}
        <div class="totals">
          {teams(view).map((team) => (
            <p key={team}>
              {teamLabel(view, team)} <strong>{number(share(view.score, team))}</strong>
              <small>
                {share(result?.points, team) ? `${number(share(result?.points, team), "+")} this hand` : "\u00a0"}
              </small>
            </p>
          ))}
        </div>
        {view.end && <GamesWon view={view} />}
      </div>
      <div>
        <dl class="lines">
          {result?.shown.map(({ seat, cards }) => (
            <CardLine key={seat} label={nameOf(view, seat)} cards={cards?.known} />
          ))}
          <CardLine label="Kitty" cards={result?.kitty?.known ?? view.kitty} />
          {result?.discards?.known.join() !== result?.kitty?.known.join() && (
            <CardLine label="Discards" cards={result?.discards?.known} />
          )}
        </dl>
        {shuffle}
        {closed && <p class="shuffle muted">It was cut short, so only the host's log shows it.</p>}
      </div>
      <div class="next">
        <Problem error={turn.error} />
        {absent.map(({ seat }) => (
          <div key={seat} class="row absence">
            <span class="absent">{absenceWords(view, seat)}</span>
            {onCover && <Button onClick={() => onCover(seat)}>Let a bot cover</Button>}
          </div>
        ))}
        {rematch}
        <div class="deeds">
          {result && <Button onClick={() => onReplay(result.hand)}>Replay</Button>}
          {view.end && <Button onClick={onSave}>Save the log</Button>}
          {view.end && <Exit primary={!rematch}>New game</Exit>}
          {!view.end && view.away.includes(view.seat) && (
            <Button kind="primary" onClick={onBack}>
              I'm back
            </Button>
          )}
          {turn.due && (
            <Button kind="primary" onClick={() => turn.move({ kind: { case: "ready", value: {} } })}>
              Next hand {clock}
            </Button>
          )}
        </div>
        {!view.end && view.pause && !turn.due && awaited.length > 0 && (
          <p class="muted">
            Waiting for {listed(awaited.map(({ seat }) => nameOf(view, seat)))}… {clock}
          </p>
        )}
      </div>
    </section>
  );
}

function Played({ view, result: { contract, books, claimedBy, concededBy } }: { view: View; result: HandResult }) {
  if (!contract) return null;
  return (
    <p>
      {does(view, contract.bidder, "bid", "bid")} <ContractWords contract={contract} /> and took{" "}
      {count(share(books, teamOf(contract.bidder)), "book")}, needing {booksNeeded(contract)}.
      {claimedBy > 0 && ` ${does(view, claimedBy, "claimed", "claimed")} the rest.`}
      {concededBy > 0 && ` ${does(view, concededBy, "conceded", "conceded")} the rest.`}
    </p>
  );
}
