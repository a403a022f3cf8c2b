import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { SEATS } from "../cards/names";
import { nameOf } from "../desk/players";
import { longNames } from "../desk/SeatButtons";
import { LEVELS } from "../desk/terms";
import { TEAMS } from "../replay/case";
import { Button } from "../ui/Button";
import { type Choice, Segments } from "../ui/choices";
import { classes } from "../ui/classes";
import { BLANK_HAND, type Game, type Hand, hasRenege, isBegun, NO_TRUMP, type Offer, teamName, teamOf } from "./game";

const KINDS = [
  ["uptown", "Uptown"],
  ["downtown", "Downtown"],
  [NO_TRUMP, "No trump"],
] as const;
/** What is offered until the referee has said what the rules allow. */
const MOST_BOOKS = 13;
const USUAL_RENEGES = 3;

interface Props {
  game: Game;
  hand: Hand;
  /** The words of the button that takes the hand. */
  deed: string;
  onChange(hand: Hand): void;
  onDone(hand: Hand): void;
  onSettle(): void;
  /** More buttons. */
  children?: ComponentChildren;
}

/** One hand: the bidder, the bid and the books. */
export function HandForm({ game, hand, deed, onChange, onDone, onSettle, children }: Props) {
  const { names, offer } = game;
  const { bidder, reneges } = hand;
  const [wantsReneges, setWantsReneges] = useState(false);
  const showsReneges = wantsReneges || hasRenege(hand);
  const set = (to: Partial<Hand>) => onChange({ ...hand, ...to, misdeal: false });
  const ask = <Key extends "bidder" | "level" | "kind" | "books">(
    key: Key,
    label: string,
    choices: readonly Choice<Hand[Key]>[],
  ) => <Segments label={label} choices={choices} value={hand[key]} onChange={(value) => set({ [key]: value })} />;

  const bidders = bidder ? teamName(game, teamOf(bidder)) : "the bidders";
  const lack = lackOf(hand, offer);
  return (
    <div class={classes("pad-form", longNames(names))}>
      <div class="desk-question ask-bidder">
        <h3>Who won the bid?</h3>
        {ask(
          "bidder",
          "Who won the bid?",
          SEATS.map((seat) => [seat, <bdi key={seat}>{nameOf(game, seat)}</bdi>]),
        )}
      </div>
      <div class="pad-bid">
        <h3>What was the bid?</h3>
        {ask(
          "level",
          "How many?",
          LEVELS.map((each) => [each, each, !levelsOf(offer).includes(each)]),
        )}
        {ask("kind", "Which kind?", KINDS)}
      </div>
      <div class="pad-books">
        <h3>
          Books for <bdi>{bidders}</bdi>
          {hasRenege(hand) && ", before the penalty"}
        </h3>
        {ask(
          "books",
          "Books",
          upTo(offer?.books ?? MOST_BOOKS).map((each) => [each, each]),
        )}
        {offer?.kittyBook && <p class="muted">{offer.kittyBook}</p>}
      </div>
      {hand.rulings.length > 0 && <p class="pad-ruling">The cards say: {hand.rulings.join(". ")}.</p>}
      {showsReneges &&
        TEAMS.map((team) => (
          <div key={team}>
            <h3>
              Reneges by <bdi>{teamName(game, team)}</bdi>
            </h3>
            <Segments
              label={`Reneges by ${teamName(game, team)}`}
              choices={upTo(Math.max(USUAL_RENEGES, reneges[team])).map((each) => [each, each || "None"])}
              value={reneges[team]}
              onChange={(count) => {
                setWantsReneges(true);
                set({ reneges: { ...reneges, [team]: count }, rulings: [] });
              }}
            />
          </div>
        ))}
      <div class="pad-deed">
        <Button kind="primary" disabled={Boolean(lack)} onClick={() => onDone(hand)}>
          {deed}
        </Button>
        <p role="status" class="muted">
          {lack && isBegun(hand) ? lack : ""}
        </p>
      </div>
      <div class="row pad-others">
        <Button
          warning={isBegun(hand) && "The hand will score nothing, and what you entered for it will be gone."}
          onClick={() => onDone({ ...BLANK_HAND, misdeal: true })}
        >
          Misdeal
        </Button>
        {!showsReneges && <Button onClick={() => setWantsReneges(true)}>Renege</Button>}
        <Button onClick={onSettle}>Settle this hand</Button>
        {children}
      </div>
    </div>
  );
}

function upTo(last: number): number[] {
  return Array.from({ length: last + 1 }, (_, each) => each);
}

/** For a kind of bid, or else for any. */
function levelsOf(offer: Offer | null | undefined, kind = ""): number[] {
  if (!offer) return LEVELS;
  return Object.entries(offer.contracts.levels)
    .filter(([trump]) => !kind || (trump === NO_TRUMP) === (kind === NO_TRUMP))
    .flatMap(([, levels]) => levels);
}

/** Why the hand cannot be scored yet. It is empty if it can. */
function lackOf({ bidder, level, kind, books }: Hand, offer?: Offer | null): string {
  if (!bidder) return "Say who won the bid.";
  if (!(level && kind)) return "Give the bid's number and kind.";
  if (!levelsOf(offer, kind).includes(level)) return `These rules have no bid of ${level} ${kind}.`;
  return books < 0 || books > (offer?.books ?? MOST_BOOKS) ? "Count the bidders' books." : "";
}
