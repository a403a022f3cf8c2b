import "./replay.css";
import type { ComponentChildren, Ref } from "preact";
import { SEAT_WORDS } from "../cards/names";
import { BestPlayPanel } from "./BestPlay";
import { Sign } from "./Chip";
import { Controls } from "./Controls";
import type { Issue } from "./case";
import { Felt } from "./Felt";
import { movesFrom, type Place, VIEWERS } from "./place";
import { Sentence } from "./Sentence";
import { lastStep, marksIn, type Scene, sceneAt } from "./scene";
import type { Case, HandScript } from "./schema";
import { Auction, Tricks } from "./Tricks";

/** In characters: every bid there is, or every declaration. */
const LONG_LIST = 100;

interface Props {
  shown: Case;
  hand: HandScript;
  place: Place;
  onPlace: (place: Place) => void;
  stage: Ref<HTMLDivElement>;
  /** Stands beside the slider: a link to the step. */
  children?: ComponentChildren;
}

/** One hand on the card table, step by step. */
export function Replay({ shown, hand, place, onPlace, stage, children }: Props) {
  const { step, viewer } = place;
  const go = (change?: Partial<Place>) => onPlace({ ...place, ...change });
  const scene = sceneAt(shown, hand, step, viewer);
  const view = { shown, hand, step, viewer, scene };
  const troubled = new Set(shown.findings.map(({ at }) => at?.hand));
  return (
    <section class="replay" aria-label="Replay">
      <div class="stage" ref={stage}>
        <div class="stage-bar">
          <select
            aria-label="Hand"
            autocomplete="off"
            value={hand.number}
            onChange={(event) => go({ hand: Number(event.currentTarget.value), step: 0 })}
          >
            {shown.hands.map(({ number }) => (
              <option key={number} value={number}>
                Hand {number}
                {troubled.has(number) && " (!)"}
              </option>
            ))}
          </select>
          <fieldset class="viewers">
            <legend>View as</legend>
            {VIEWERS.map((each) => (
              <button
                key={each}
                type="button"
                class="button"
                aria-pressed={each === viewer}
                aria-label={each === "open" ? "All cards face up" : SEAT_WORDS[each]}
                onClick={() => go({ viewer: each })}
              >
                {each === "open" ? "All" : each}
              </button>
            ))}
          </fieldset>
        </div>
        <Felt {...view} />
        <div class="steps">
          <Controls onMove={(move) => go(movesFrom(shown, hand, place)[move])} />
          <input
            type="range"
            aria-label="Step"
            aria-valuetext={`${step + 1} of ${hand.seqs.length}`}
            autocomplete="off"
            max={lastStep(hand)}
            value={step}
            onInput={(event) => go({ step: event.currentTarget.valueAsNumber })}
          />
          <span class="muted event-number">Event {hand.seqs[step]}</span>
          {children}
        </div>
        <Caption shown={shown} hand={hand} place={place} scene={scene} />
      </div>
      <div class="beside">
        {viewer === "open" && <BestPlayPanel shown={shown} hand={hand} step={step} onStep={(step) => go({ step })} />}
        {(hand.tricks.length > 0 || scene.stopped) && (
          <section class="panel">
            <h2>Tricks</h2>
            <Tricks {...view} onStep={(step) => go({ step })} />
          </section>
        )}
        <section class="panel">
          <h2 class="spoken">Auction and kitty</h2>
          <Auction {...view} />
        </section>
      </div>
    </section>
  );
}

function Caption({ shown, hand, place, scene }: Pick<Props, "shown" | "hand" | "place"> & { scene: Scene }) {
  const { step, viewer } = place;
  // A finding names cards that a seat has not seen.
  const here = ({ at }: Issue) => viewer === "open" && at?.hand === hand.number && at.step === step;
  const row = shown.rows.find(({ number }) => number === hand.number && step === lastStep(hand));
  const best = viewer === "open" ? hand.bestPlay : null;
  const choice = best?.choices.find((each) => each.step === step);
  const flags = [
    ...shown.findings.filter(here).map(({ message }) => ["flag-bad", message]),
    ...shown.openPlays.filter(here).map(({ message }) => ["flag-doubt", message]),
    ...(row?.rulings ?? []).map((text) => ["flag-bad", `Ruling: ${text}`]),
    ...(choice && choice.cost > 0
      ? [
          [
            "flag-doubt",
            `With all hands open, ${choice.better} was ${choice.cost} book${choice.cost > 1 ? "s" : ""} better.`,
          ],
        ]
      : []),
  ];
  return (
    <div class="caption">
      <div role="status">
        <p>
          <b class="said">{scene.said}</b> <span class="muted">{scene.toDo && `${scene.toDo}.`}</span>
        </p>
        {flags.map(([kind, text = ""], at) => (
          <p key={at} class={`flag ${kind}`}>
            <Sentence text={text} names={shown.named} />
          </p>
        ))}
      </div>
      {scene.moves.length > LONG_LIST ? (
        <details class="muted moves">
          <summary>Legal moves</summary>
          {scene.moves}
        </details>
      ) : (
        scene.moves && (
          <p class="muted moves">
            Legal: <Sentence text={scene.moves} names={shown.named} />.
          </p>
        )
      )}
      {scene.playable && !scene.moves && <p class="spoken">Legal: {scene.playable}.</p>}
      <p class="muted key">
        {[...new Set(marksIn(shown, hand, viewer).values())].map((mark) => (
          <span key={mark.kind} aria-hidden="true">
            <Sign mark={mark} /> {mark.words}
          </span>
        ))}
        {best && (
          <span>
            Numbers on cards: the books for <bdi>{shown.sides[best.team]}</bdi> at best play after each
          </span>
        )}
        {viewer !== "open" && <span>Only what {shown.names[viewer]} had seen</span>}
        {scene.playable && <span aria-hidden="true">Shaded cards cannot be played now</span>}
        <span class="shortcuts">
          <kbd>←</kbd> <kbd>→</kbd> step, with <kbd>Shift</kbd> a trick · <kbd>[</kbd> <kbd>]</kbd> hand · <kbd>F</kbd>{" "}
          finding · <kbd>V</kbd> view
        </span>
      </p>
    </div>
  );
}
