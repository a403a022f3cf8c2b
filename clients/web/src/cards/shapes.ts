/** The outlines on a card, which is 100 by 140. Ranks are drawn, so that they look the same with any fonts. */
import type { Suit } from "./names";

/** Each is 20 high, about its centre. */
export const SUIT_SHAPES: Record<Suit, string> = {
  S: "M0-10C-2.5-5.5-9-2.5-9 2.5-9 7-3.5 8-1 4.5-1.2 7-2 9-3.5 10H3.5C2 9 1.2 7 1 4.5 3.5 8 9 7 9 2.5 9-2.5 2.5-5.5 0-10Z",
  H: "M0 10C-2.5 5-9.3 1-9.3-4.5-9.3-10.5-1.5-11.5 0-5 1.5-11.5 9.3-10.5 9.3-4.5 9.3 1 2.5 5 0 10Z",
  D: "M0-10.5Q3.5-4.5 8.2 0 3.5 4.5 0 10.5-3.5 4.5-8.2 0-3.5-4.5 0-10.5Z",
  C: "M-2.3-1.6A4.5 4.5 0 1 1 2.3-1.6 4.5 4.5 0 1 1 1 4C1.2 7 2 9 3.5 10H-3.5C-2 9-1.2 7-1 4A4.5 4.5 0 1 1-2.3-1.6Z",
};

/** Strokes in a box of 14 by 20. */
export const RANK_STROKES: Record<string, string> = {
  A: "M0 20 7 0l7 20M2.5 14h9",
  K: "M1.5 0v20M13 0 1.5 12M5.5 8.5 13.5 20",
  Q: "M7 0C2 0 .5 4 .5 10S2 20 7 20s6.5-4 6.5-10S12 0 7 0ZM7.5 14.5l7 7",
  J: "M6 0h7.5M11 0v14.5c0 7.5-10 7.3-10 0",
  T: "M-2.5 2.5 .5 0v20M11.5 0C7.5 0 6.8 4 6.8 10s.7 10 4.7 10 4.7-4 4.7-10S15.5 0 11.5 0Z",
  "?": "M1.5 5c0-6.7 11-6.7 11 0C12.5 9 7 9 7 14m0 6v.1",
  9: "M13 7c0 8-12 8-12-.5S13-3 13 7v4c0 10-8 10.5-11 7",
  8: "M7 9C0 9 0 0 7 0s7 9 0 9c-8.5 0-8.5 11 0 11s8.5-11 0-11Z",
  7: "M1 0h12C8 7 6 13 5.5 20",
  6: "M1 13c0-8 12-8 12 .5S1 23 1 13V9C1-1 9-1.5 12 2",
  5: "M12 0H3L2 9c5-3.5 11-1 11 4.5 0 7.5-9.5 8-12 3.5",
  4: "M10.5 20V0L0 14h14",
  3: "M1.5 0H12L6 8c9.5-.5 9 12 .8 12C4 20 2 19 1 17",
  2: "M1.5 5c0-6.7 11-6.7 11 0 0 5-10 9-11.5 15h12",
};

export type Spot = readonly [x: number, y: number];

const across = (...rows: number[]): Spot[] =>
  rows.flatMap((y): Spot[] => [
    [37, y],
    [63, y],
  ]);
const down = (...rows: number[]): Spot[] => rows.map((y) => [50, y]);

export const PIPS: Record<string, Spot[]> = {
  2: down(32, 108),
  3: down(32, 70, 108),
  4: across(32, 108),
  5: [...across(32, 108), ...down(70)],
  6: across(32, 70, 108),
  7: [...across(32, 70, 108), ...down(51)],
  8: [...across(32, 70, 108), ...down(51, 89)],
  9: [...across(28, 56, 84, 112), ...down(70)],
  T: [...across(28, 56, 84, 112), ...down(42, 98)],
};
