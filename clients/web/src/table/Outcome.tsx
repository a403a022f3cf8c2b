import type { HandResult, Seat, Team, View } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { Button } from "../ui/Button";
import { absenceWords, isAbsent } from "./absence";
import { ContractWords } from "./Books";
import type { Frame } from "./feed";
import { Exit } from "./framed";
import { CardLine } from "./HandSoFar";
import { GamesWon } from "./Rematch";
import { Trouble } from "./Trouble";
import type { Turn } from "./turn";
import { does, isLevel, listed, nameOf, number, share, teamLabel, teamNames, teamOf, teams } from "./words";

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
    ? view.words?.end
    : isPlayedOff(view) && "That was to be the last hand, but the totals are level. Another hand breaks the tie.";
  const last = view.end ? view.results.at(-1) : result;
  const closed = view.end && !result && view.handNumber > 0 && view.handNumber <= view.givenDeals;
  return (
    <section class="outcome panel" aria-label={view.end ? "The end of the game" : "The end of the hand"}>
      <div class="summary">
        <div role="alert">
          <h2>{headline(view, result)}</h2>
        </div>
        {why && <p>{why}</p>}
        {!!result?.boston && <Boston view={view} team={result.boston} />}
        {last ? <Played view={view} result={last} /> : !view.end && <p>The hand is thrown in.</p>}
      </div>
      <div class="standing">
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
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard must be able to do */}
      <div class="details" tabIndex={0}>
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
        <Trouble turn={turn} />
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
            <Button
              kind="primary"
              disabled={!!turn.sent}
              onClick={() => turn.move({ kind: { case: "ready", value: {} } })}
            >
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

function Played({ view, result }: { view: View; result: HandResult }) {
  const { hand, contract, claimedBy, concededBy } = result;
  if (!contract) return null;
  return (
    <>
      <p>
        {view.end && `Hand ${hand}: `}
        {does(view, contract.bidder, "bid", "bid")} <ContractWords contract={contract} />.
        {claimedBy > 0 && ` ${does(view, claimedBy, "claimed", "claimed")} the rest.`}
        {concededBy > 0 && ` ${does(view, concededBy, "conceded", "conceded")} the rest.`}
      </p>
      <p class="sum">{view.words?.results[hand]}</p>
    </>
  );
}

function Boston({ view, team }: { view: View; team: Team }) {
  return <p class="boston">A Boston for {teamNames(view, team).replace(/^You and/, "you and")}!</p>;
}
