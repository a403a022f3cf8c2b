import type { HandResult, View } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Problem";
import { booksNeeded, ContractWords } from "./Books";
import type { Frame } from "./feed";
import { CardLine } from "./HandSoFar";
import type { Turn } from "./turn";
import { count, does, nameOf, number, share, teamLabel, teamNames, teamOf, teams, whyEnded } from "./words";

interface Props {
  frame: Frame;
  turn: Turn;
  /** What became of the check of this hand's shuffle. */
  shuffle: ComponentChildren;
  /** The time that is left of the pause. */
  clock: ComponentChildren;
  onReplay(hand: number): void;
  onSave(): void;
  onBack(): void;
}

function headline(view: View, result: HandResult | undefined): string {
  if (view.end) return view.end.winner ? `${teamNames(view, view.end.winner)} win` : "The game is over, with no winner";
  if (!result?.contract) return "All four passed";
  if (result.boston) return `A Boston for ${teamNames(view, result.boston).replace(/^You and/, "you and")}!`;
  return `${teamNames(view, teamOf(result.contract.bidder))} ${result.made ? "made it" : "are set"}`;
}

/** The end of a hand, or of the game. */
export function Outcome({ frame: { view, events }, turn, shuffle, clock, onReplay, onSave, onBack }: Props) {
  const result = view.results.find(({ hand }) => hand === view.handNumber);
  const ready = events.flatMap(({ kind }) => (kind.case === "playerReady" ? [kind.value.seat] : []));
  const awaited = view.players.filter(({ seat, bot }) => !bot && ![...ready, ...view.away, view.seat].includes(seat));
  const why = view.end && whyEnded(view, view.end);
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
      </div>
      <div class="next">
        <Problem error={turn.error} />
        <div class="deeds">
          {result && <Button onClick={() => onReplay(result.hand)}>Replay</Button>}
          {view.end && <Button onClick={onSave}>Save the log</Button>}
          {view.end && (
            <a class="button primary" href="./#">
              New game
            </a>
          )}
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
            Waiting for {new Intl.ListFormat("en").format(awaited.map(({ seat }) => nameOf(view, seat)))}… {clock}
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
