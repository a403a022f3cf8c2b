import "./printout.css";
import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { SEATS } from "../cards/names";
import { BestPlayPanel } from "./BestPlay";
import { Chip, Sign } from "./Chip";
import { during } from "./case";
import { Grounds } from "./Grounds";
import type { Place } from "./place";
import { ScoreSheet } from "./ScoreSheet";
import { cardsIn, lastStep, marksIn, sceneAt } from "./scene";
import type { Case, HandScript } from "./schema";
import { Auction, Tricks } from "./Tricks";
import { Verdict } from "./Verdict";

/** Puts every file on paper, in place of the screen. It is drawn only when printing starts, as it may be long. */
export function usePrintout(cases: readonly Case[], { file, hand }: Place) {
  useLayoutEffect(() => {
    const paper = document.body.appendChild(document.createElement("div"));
    paper.className = "printout";
    const draw = () =>
      render(
        cases.map((shown, at) => <Printout key={at} shown={shown} inView={at === file ? hand : undefined} />),
        paper,
      );
    const clear = () => render(null, paper);
    const done = new AbortController();
    addEventListener("beforeprint", draw, done);
    addEventListener("afterprint", clear, done);
    matchMedia("print").addEventListener("change", ({ matches }) => (matches ? draw() : clear()), done);
    return () => {
      done.abort();
      clear();
      paper.remove();
    };
  }, [cases, file, hand]);
}

function Printout({ shown, inView }: { shown: Case; inView?: number }) {
  const wanted = new Set([inView, ...[...shown.findings, ...shown.openPlays].map(({ at }) => at?.hand)]);
  const hands = shown.hands.filter(({ number }) => wanted.has(number) || shown.hands.length === 1);
  return (
    <article>
      <Verdict shown={shown} />
      {hands.map((hand) => (
        <PrintedHand key={hand.number} shown={during(shown, hand)} hand={hand} />
      ))}
      {shown.rules && <ScoreSheet shown={shown} />}
      <Grounds shown={shown} />
    </article>
  );
}

function PrintedHand({ shown, hand }: { shown: Case; hand: HandScript }) {
  const row = shown.rows.find(({ number }) => number === hand.number);
  const lead = hand.tricks[0] ? hand.tricks[0].from - 1 : lastStep(hand);
  const scene = sceneAt(shown, hand, lead, "open");
  const marks = marksIn(shown, hand, "open");
  return (
    <>
      <section class="panel printed-hand">
        <h2>
          Hand {hand.number}: <bdi>{row?.contract}</bdi> <span class="muted">{row?.outcome}</span>
        </h2>
        <div>
          <dl class="piles">
            {SEATS.map((seat) => (
              <div key={seat}>
                <dt>
                  <bdi>{shown.names[seat]}</bdi>
                  {seat === hand.dealer && ", dealer"}
                </dt>
                <dd>
                  {cardsIn(scene[seat]).map((card, at) => (
                    <Chip key={at} card={card} mark={marks.get(seat + card)} />
                  ))}
                </dd>
              </div>
            ))}
          </dl>
          <Auction shown={shown} hand={hand} step={lead} scene={sceneAt(shown, hand, Infinity, "open")} />
          <p class="muted key">
            {[...new Set(marks.values())].map((mark) => (
              <span key={mark.kind}>
                <Sign mark={mark} /> {mark.words}
              </span>
            ))}
          </p>
        </div>
        {hand.tricks.length > 0 && <Tricks shown={shown} hand={hand} step={-1} viewer="open" />}
      </section>
      <BestPlayPanel shown={shown} hand={hand} />
    </>
  );
}
