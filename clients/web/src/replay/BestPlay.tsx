import "./best-play.css";
import { Sentence } from "./Sentence";
import { booksText } from "./scene";
import type { BestPlay, Case, HandScript } from "./schema";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, FOOT] = [300, 130, 24, 8, 10, 22];

interface Props {
  shown: Case;
  hand: HandScript;
  step?: number;
  onStep?: (step: number) => void;
}

/** What best play gives, if the hand was solved. */
export function BestPlayPanel({ shown, hand, step, onStep }: Props) {
  const lines = shown.rows.find(({ number }) => number === hand.number)?.bestPlay ?? [];
  if (!hand.bestPlay) return null;
  const bidders = shown.sides[hand.bestPlay.team];
  return (
    <section class="panel best-play">
      <h2>Best play</h2>
      <p class="muted">
        The final books for <bdi>{bidders}</bdi>, trick by trick, if all four play their best from there with all hands
        open. No player sees that much.
      </p>
      <Chart best={hand.bestPlay} bidders={bidders} step={step} onStep={onStep} />
      <ul>
        {lines.map((line) => (
          <li key={line}>
            <Sentence text={line} names={shown.named} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function Chart({ best, bidders, step, onStep }: { best: BestPlay; bidders: string } & Pick<Props, "step" | "onStep">) {
  const { choices, needs } = best;
  const values = [best.books, ...choices.map(({ after }) => after)];
  const counts = [needs, ...values.flat()];
  const [low, high] = [Math.max(Math.min(...counts) - 1, 0), Math.max(...counts) + 0.5];
  const gap = (WIDTH - LEFT - RIGHT) / values.length;
  const x = (at: number) => LEFT + at * gap;
  const y = (books: number) => TOP + ((high - books) / (high - low)) * (HEIGHT - TOP - FOOT);
  const stairs = (bound: 0 | 1) =>
    values.flatMap((books, at) => [at, at + 1].map((edge) => `${x(edge)},${y(books[bound])}`));
  const levels = Array.from({ length: Math.floor(high) - low + 1 }, (_, at) => low + at);
  const now = choices.filter((choice) => choice.step <= (step ?? -1)).length;
  const story = values.map(booksText).filter((text, at, all) => text !== all[at - 1]);
  return (
    <svg
      class="books-chart"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={`The books for ${bidders} at best play: ${story.join(", then ")}. They need ${needs}.`}
    >
      {step !== undefined && <rect class="now" x={x(now)} y={TOP} width={gap} height={HEIGHT - TOP - FOOT} />}
      {levels.map((books) => (
        <g key={books} class={books === needs ? "needed" : "level"}>
          <path d={`M${LEFT} ${y(books)}H${WIDTH - RIGHT}`} />
          {(levels.length < 9 || (books - needs) % 2 === 0) && (
            <text x={LEFT - 5} y={y(books) + 4} text-anchor="end">
              {books}
            </text>
          )}
        </g>
      ))}
      <text class="needs" x={WIDTH - RIGHT} y={y(needs) + 14} text-anchor="end">
        needs {needs}
      </text>
      <polygon class="line" points={[...stairs(0), ...stairs(1).reverse()].join(" ")} />
      {choices.map((choice, at) => (
        <g key={choice.step}>
          {at % 4 === 0 && (
            <text x={x(at + 3)} y={HEIGHT - 5} text-anchor="middle">
              {at / 4 + 1}
            </text>
          )}
          {choice.cost > 0 && <circle cx={x(at + 1)} cy={y(choice.after[0])} r="4" />}
          {/* biome-ignore lint/a11y/noStaticElementInteractions: the slider goes to the same steps by keyboard */}
          <rect class="target" x={x(at + 0.5)} width={gap} height={HEIGHT} onClick={() => onStep?.(choice.step)} />
        </g>
      ))}
    </svg>
  );
}
