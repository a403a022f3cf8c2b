import "./tricks.css";
import { SEATS, type Seat } from "../cards/names";
import { classes } from "../ui/classes";
import { Chip } from "./Chip";
import type { Viewer } from "./case";
import { cardsIn, marksIn, playsOf, type Scene, sceneAt } from "./scene";
import type { Case, HandScript } from "./schema";

interface Props {
  shown: Case;
  hand: HandScript;
  step: number;
  viewer: Viewer;
  onStep?: (step: number) => void;
}

/** Each trick in a row, with a column for each seat. */
export function Tricks({ shown, hand, step, viewer, onStep }: Props) {
  const marks = marksIn(shown, hand, viewer);
  // Face up, the whole hand is listed. A seat has seen only what has been played.
  const known = viewer === "open" ? Infinity : step;
  const { stopped } = sceneAt(shown, hand, known, viewer);
  const choices = viewer === "open" ? hand.bestPlay?.choices : undefined;
  return (
    <div class="trick-list">
      <table>
        <thead>
          <tr>
            <th scope="col">
              <span class="spoken">Trick</span>
            </th>
            {SEATS.map((seat) => (
              <th key={seat} scope="col">
                <bdi>{shown.names[seat]}</bdi>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {hand.tricks.map((trick, at) => (
            <tr
              key={at}
              class={classes(trick.from <= step && step <= trick.to && "current")}
              onClick={() => onStep?.(trick.to)}
            >
              <th scope="row">
                {onStep ? (
                  <button type="button" aria-label={`Show trick ${at + 1}`}>
                    {at + 1}
                  </button>
                ) : (
                  at + 1
                )}
              </th>
              {SEATS.map((seat) => {
                const play = playsOf(trick).find((each) => each.seat === seat && each.step <= known);
                const led = play?.step === trick.from && !trick.unled;
                const won = seat === trick.winner && trick.to <= known;
                const cost = choices?.find((choice) => choice.step === play?.step)?.cost ?? 0;
                return (
                  <td key={seat} class={classes(led && "led", won && "won")}>
                    {play && <Chip card={play.card} mark={marks.get(seat + play.card)} />}
                    {cost > 0 && <span class="cost">−{cost}</span>}
                    <span class="spoken">{[led && "led", won && "won"].filter(Boolean).join(", ")}</span>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {stopped && <p class="stopped">{stopped}</p>}
      <p class="muted key" aria-hidden="true">
        <span>▸ led</span>
        <span>
          <i class="key-won" /> won
        </span>
        {choices?.some(({ cost }) => cost > 0) && <span>−1 cost a book</span>}
      </p>
    </div>
  );
}

/** The bids so far, and the cards that are out of play. */
export function Auction({ shown: { names }, hand, step, scene }: Omit<Props, "viewer"> & { scene: Scene }) {
  const bids = hand.bids.filter(([, , at]) => at <= step);
  const chips = (pile: string) => cardsIn(pile).map((card, at) => <Chip key={at} card={card} />);
  const swaps = (scene.aside ? scene.aside.split(",") : []).map(cardsIn).map(([seat, joker = "", drawn = ""]) => (
    <span key={joker}>
      <bdi>{names[seat as Seat]}</bdi> <Chip card={joker} /> for <Chip card={drawn} />
    </span>
  ));
  const piles = [
    ["Kitty", "kitty", chips(scene.kitty)],
    ["Discards", "discards", chips(scene.discards)],
    ["Set aside", "aside", swaps],
  ] as const;
  return (
    <dl class="piles">
      <div>
        <dt>Bids</dt>
        <dd class="pile-bids">
          {bids.length === 0 && (hand.bids.length > 0 ? "None yet" : "Not recorded")}
          {bids.map(([seat, bid], at) => (
            <span key={at}>
              <bdi>{names[seat]}</bdi> <b>{bid}</b>
            </span>
          ))}
        </dd>
      </div>
      {piles.map(
        ([heading, kind, items]) =>
          items.length > 0 && (
            <div key={kind}>
              <dt>{heading}</dt>
              <dd class={`pile-${kind}`}>{items}</dd>
            </div>
          ),
      )}
      {scene.byBot && (
        <div>
          <dt>Moves made by a bot</dt>
          <dd class="pile-bots">{scene.byBot}</dd>
        </div>
      )}
    </dl>
  );
}
