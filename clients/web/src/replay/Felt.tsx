import "./felt.css";
import { CardTable, type Place } from "../cards/CardTable";
import { SEAT_WORDS, type Seat, UNKNOWN } from "../cards/names";
import { classes } from "../ui/classes";
import { hasTeamNames, shortName, TEAMS, type Viewer } from "./case";
import { booksText, cardsIn, FACE_DOWN, marksIn, playsOf, type Scene } from "./scene";
import type { Case, HandScript } from "./schema";

interface Props {
  shown: Case;
  hand: HandScript;
  step: number;
  viewer: Viewer;
  scene: Scene;
}

/** A scene on the card table, under the contract, the books and the score. */
export function Felt({ shown, hand, step, viewer, scene }: Props) {
  const marks = marksIn(shown, hand, viewer);
  const trick = scene.stopped ? undefined : hand.tricks.findLast(({ from }) => from <= step);
  const playable = cardsIn(scene.playable);
  const inPlay = step >= (hand.tricks[0]?.from ?? 0) - 1;
  const best = viewer === "open" ? hand.bestPlay : null;
  const bidders = best && shown.sides[best.team];
  const named = hasTeamNames(shown);
  const worth = best?.choices.find((choice) => choice.step === step + 1)?.legal;

  function place(seat: Seat): Place {
    const held = cardsIn(scene[seat]);
    const seen = held.filter((card) => card !== FACE_DOWN);
    const choosing = seat === scene.turn && playable.length > 0;
    const cards = seen.map((card) => {
      const books = worth?.[card];
      return {
        card,
        bold: true,
        mark: inPlay ? marks.get(seat + card) : undefined,
        dim: choosing && card !== UNKNOWN && !playable.includes(card),
        badge: books && { text: booksText(books), words: `${booksText(books)} books for ${bidders} at best play` },
      };
    });
    return {
      name: shown.names[seat] === SEAT_WORDS[seat] ? undefined : shortName(shown, seat),
      tags: [seat === hand.dealer && "dealer", seat === scene.bidder && "bidder"].flatMap((tag) => tag || []),
      cards,
      hidden: held.length - seen.length,
    };
  }

  const plays = (trick ? playsOf(trick) : []).filter((play) => play.step <= step);
  const wrong = (reason: string) =>
    shown.findings.some((each) => each.reason === reason && each.at?.hand === hand.number && each.at.step === step) && (
      <span class="sign sign-bad" role="img" aria-label="not as the table had it">
        !
      </span>
    );
  return (
    <div class="replay-felt">
      <dl class={classes("facts", named && "by-team")}>
        <div>
          <dt>Contract{scene.needs && `, needs ${scene.needs}`}</dt>
          <dd>
            {scene.bidder ? <bdi>{shown.names[scene.bidder]}</bdi> : "–"}
            {scene.contract && `, ${scene.contract}`}
          </dd>
        </div>
        {named && (
          <div class="fact-teams" aria-hidden="true">
            <dt>Team</dt>
            <dd>
              {TEAMS.map((team) => (
                <bdi key={team}>{shown.sides[team]}</bdi>
              ))}
            </dd>
          </div>
        )}
        <div class="fact-books">
          <dt>Books {wrong("WRONG_BOOKS")}</dt>
          <Counts shown={shown} counts={scene.books} />
        </div>
        <div class="fact-score">
          <dt>
            <span>
              {scene.scoreIs === "after" ? "Score" : "Score before"} {wrong("WRONG_POINTS")}
            </span>
          </dt>
          <Counts shown={shown} counts={scene.score} />
        </div>
      </dl>
      <CardTable
        bottom={viewer === "open" ? "S" : viewer}
        place={place}
        turn={scene.turn || undefined}
        trick={plays.map(({ seat, card }) => ({ seat, card, bold: true, mark: marks.get(seat + card) }))}
        winner={(trick && trick.to <= step && trick.winner) || undefined}
      >
        {scene.stopped && <p class="call stopped">{scene.stopped}</p>}
        {!trick && !scene.stopped && (
          <ol class="calls" aria-label="The bids">
            {hand.bids.map(
              ([seat, bid, at], index) =>
                at <= step && (
                  <li key={index}>
                    {seat} <b>{bid}</b>
                  </li>
                ),
            )}
          </ol>
        )}
      </CardTable>
    </div>
  );
}

/** Names may be long, so they are written once, and each team has a line. */
function Counts({ shown, counts }: { shown: Case; counts: string }) {
  if (!counts) return <dd>–</dd>;
  const numbers = counts.split(" ");
  if (!hasTeamNames(shown)) return <dd>{TEAMS.map((team, at) => `${team} ${numbers[at]}`).join(", ")}</dd>;
  return (
    <dd>
      {TEAMS.map((team, at) => (
        <p key={team}>
          <span class="spoken">{shown.sides[team]} </span>
          {numbers[at]}
        </p>
      ))}
    </dd>
  );
}
