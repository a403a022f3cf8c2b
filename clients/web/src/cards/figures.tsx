/** The court cards and the jokers. */
import type { ComponentChildren } from "preact";
import type { Suit } from "./names";
import { Pip } from "./Suit";

const INK = "#22252e";
const GOLD = "#e9b949";
const RED = "#c22433";
const BLUE = "#27508f";
const SKIN = "#fbe3c8";
const WHITE = "#fffdf7";

/** The same again upside down, as a card reads from either end. */
export function BothWays({ children }: { children: ComponentChildren }) {
  return (
    <>
      {children}
      <g transform="rotate(180 50 70)">{children}</g>
    </>
  );
}

const FACE = (
  <>
    <path fill={SKIN} d="M42 28h16v9c0 6-4 10-8 10s-8-4-8-10Z" />
    <path fill="none" d="M44 32.5q2-1.2 4 0m4 0q2-1.2 4 0M50 34l-1 4.5h1.8" />
    <path stroke-width="1.6" d="M46 34.7h.1m7.8 0h.1" />
  </>
);

const HEADS: Record<string, (coat: string, trim: string) => ComponentChildren> = {
  K: (coat) => (
    <>
      <path fill={WHITE} d="M72 58V24l2-5 2 5v34Z" />
      <path fill={GOLD} d="M70 49h8v3h-8Z" />
      <path fill="#d9dce2" d="M40 27c-2 7-1 11-4 15 1 5 7 5 9 2h10c2 3 8 3 9-2-3-4-2-8-4-15Z" />
      {FACE}
      <path fill="#d9dce2" d="M42 38c2 4 5 2 8 1.5 3 .5 6 2.5 8-1.5 1 8-3 13-8 16-5-3-9-8-8-16Z" />
      <path fill="none" d="M47.5 43h5M47 46l1 4m5-4-1 4" />
      <path fill={coat} d="M41 24c0-11 18-11 18 0Z" />
      <path fill={GOLD} d="M40 28l-3.5-14 8 7L50 11l5.5 10 8-7L60 28Z" />
      <path stroke={RED} stroke-width="2.2" d="M44 25h.1m5.9-1h.1m5.9 1h.1" />
    </>
  ),
  Q: (_, trim) => (
    <>
      <path fill="none" d="M73 58V38" />
      <path fill={RED} d="M70.5 32.5a2.7 2.7 0 1 1 5 0 2.7 2.7 0 1 1 0 4.5 2.7 2.7 0 1 1-5 0 2.7 2.7 0 1 1 0-4.5Z" />
      <circle fill={GOLD} cx="73" cy="34.5" r="1.6" />
      <path fill={trim} d="M41 25c-6 8-4 18-9 27h36c-5-9-3-19-9-27Z" />
      <path fill={SKIN} d="M46 44v5l-4 2 8 7 8-7-4-2v-5Z" />
      {FACE}
      <path
        fill="#a8672c"
        d="M50 26c-1 4-6 4-7.5 8-1 5 1 9-1 14-5-4-4-16-1-22h19c3 6 4 18-1 22-2-5 0-9-1-14C56 30 51 30 50 26Z"
      />
      <path fill={RED} stroke="none" d="M47.2 41.5q2.8-1.6 5.6 0-2.8 3-5.6 0Z" />
      <path fill={GOLD} d="M41 27l-2-9 5 3.5 1.5-5.5 2.5 4 2-6 2 6 2.5-4 1.5 5.5 5-3.5-2 9q-9-2.5-18 0Z" />
    </>
  ),
  J: (coat, trim) => (
    <>
      <path fill="none" stroke-width="1.4" d="M73 58V30" />
      <path fill={WHITE} d="M73 17c4 6 3.5 10 0 14-3.5-4-4-8 0-14Z" />
      <path fill={GOLD} d="M40 27c-1 6-1 9-3 12-1 6 7 7 8 3h10c1 4 9 3 8-3-2-3-2-6-3-12Z" />
      <path fill={WHITE} d="M44 44l-3 7 9 4 9-4-3-7Z" />
      {FACE}
      <path fill="none" d="M47.5 41.8q2.5 1.4 5 0" />
      <path fill={WHITE} d="M54 21c1-7 7-10 13-9-1 6-6 9-13 9Z" />
      <path fill={coat} d="M40 26c-9-7 4-10 12-9s15 3 8 9Z" />
      <path fill={trim} d="M39.5 25h21v4h-21Z" />
    </>
  ),
};

export function Court({ rank, suit }: { rank: string; suit: Suit }) {
  const [coat, trim] = suit === "H" || suit === "D" ? [RED, BLUE] : [BLUE, RED];
  return (
    <g stroke={INK} stroke-width=".7" stroke-linejoin="round" stroke-linecap="round">
      <path fill="#faf1d8" stroke="#b9a56b" d="M28 8H90V84L72 84V132H10V56H28Z" />
      <BothWays>
        <path fill={coat} d="M21 70V60c2-7 10-9 21-12h16c11 3 19 5 21 12v10Z" />
        <path fill={trim} d="M42 48h16l-2 22H44Z" />
        <path fill={GOLD} d="M42 48l4 22h-6l-4-20Zm16 0-4 22h6l4-20Z" />
        <path stroke={INK} stroke-width="1.4" stroke-dasharray="0 4" d="M39.7 52 43 69m17.3-17L57 69" />
        <path fill={GOLD} stroke="none" d="m50 60 2.2 3.5L50 67l-2.2-3.5Z" />
        <g fill={WHITE} stroke="none">
          <Pip suit={suit} x={31} y={63} size={8} />
          <Pip suit={suit} x={69} y={63} size={8} />
        </g>
        {HEADS[rank]?.(coat, trim)}
      </BothWays>
    </g>
  );
}

export const STAR = "M0-10 2.7-3.4 9.8-3 4.3 1.6 6 8.5 0 4.7-6 8.5-4.3 1.6-9.8-3-2.7-3.4Z";

/** As in a real pack, the big joker is large and in colour, and the little one small and plain. */
export function Jester({ big }: { big: boolean }) {
  const [one, other, bell] = big ? [RED, BLUE, GOLD] : [INK, "#c3c7cf", WHITE];
  return (
    <g
      stroke={INK}
      stroke-width=".9"
      stroke-linejoin="round"
      stroke-linecap="round"
      transform={`translate(50 70) scale(${big ? 1 : 0.78})`}
    >
      <path fill={other} d="M-9 12-24 25l12-1-2 14L-3 30 0 43l3-13 11 8-2-14 12 1L9 12Z" />
      <path fill={one} d="M-5 14-12 24l-2 14L0 27l14 11-2-14L5 14Z" />
      <path fill={big ? SKIN : WHITE} d="M-12-8h24V4C12 13 6 19 0 20-6 19-12 13-12 4Z" />
      <path fill={other} d="M-7-8C-10-24-4-38 10-42 5-32 10-22 7-8Z" />
      <path fill={one} d="M-12-5c-2-8-6-12-11-8 0-18 20-16 23 4 3-20 23-22 23-4-5-4-9 0-11 8Z" />
      <path fill={bell} d="M-13-8q13-5 26 0v4q-13-5-26 0Z" />
      <path fill="none" d="M-8 1q2.5-3 5 0m6 0q2.5-3 5 0M0 3l-1.2 4H1" />
      <path fill={WHITE} d="M-7 9q7 3 14 0-7 11-14 0Z" />
      {[
        [-23, -11],
        [23, -11],
        [12, -42],
        [-24, 26],
        [24, 26],
        [-14, 39],
        [14, 39],
        [0, 44],
      ].map(([x, y]) => (
        <circle key={`${x} ${y}`} fill={bell} cx={x} cy={y} r="2.7" />
      ))}
    </g>
  );
}
