/** Where a reader is among the files, hands and steps, and the ways to move. */

import { SEATS } from "../cards/names";
import type { Viewer } from "./case";
import { lastStep } from "./scene";
import type { Case, HandScript, Position } from "./schema";

export const VIEWERS: readonly Viewer[] = ["open", ...SEATS];

export interface Place extends Position {
  file: number;
  viewer: Viewer;
}

/** The findings in order of play, and then the unproved plays. */
function positionsIn({ findings, openPlays }: Case): Position[] {
  return [...findings, ...openPlays].flatMap(({ at }) => at ?? []);
}

/** A file opens where the trouble is, or else at its end, where the table shows the result. */
export function opening(cases: readonly Case[], file = 0): Place {
  const shown = cases[file];
  const last = shown?.hands.at(-1);
  const position = (shown && positionsIn(shown)[0]) ?? { hand: last?.number ?? 0, step: last ? lastStep(last) : 0 };
  return { ...position, file, viewer: "open" };
}

export function fragment({ file, hand, step, viewer }: Place): string {
  return `#file=${file + 1}&hand=${hand}&step=${step}${viewer === "open" ? "" : `&as=${viewer}`}`;
}

/** Whatever the link lacks, or has wrong, is as at the opening. */
export function placeIn(cases: readonly Case[], link: string): Place {
  const given = new URLSearchParams(link.slice(1));
  const file = Number(given.get("file")) - 1;
  const place = opening(cases, file in cases ? file : 0);
  const hand = cases[place.file]?.hands.find(({ number }) => `${number}` === given.get("hand"));
  const step = Number(given.get("step"));
  return {
    ...place,
    ...(hand && { hand: hand.number, step: step in hand.seqs ? step : 0 }),
    viewer: VIEWERS.find((viewer) => viewer === given.get("as")) ?? "open",
  };
}

export type Move = keyof ReturnType<typeof movesFrom>;

/** Where each button and key leads. */
export function movesFrom(shown: Case, hand: HandScript, { step, viewer }: Place) {
  const last = lastStep(hand);
  const at = shown.hands.indexOf(hand);
  const [before, after] = [shown.hands[at - 1], shown.hands[at + 1]];
  const ends = hand.tricks.map(({ to }) => to);
  const positions = positionsIn(shown).sort((one, other) => one.hand - other.hand || one.step - other.step);
  const ahead = positions.find(
    (position) => position.hand > hand.number || (position.hand === hand.number && position.step > step),
  );
  return {
    start: { step: 0 },
    trickBack: { step: ends.findLast((end) => end < step) ?? 0 },
    back: step > 0 ? { step: step - 1 } : before && { hand: before.number, step: lastStep(before) },
    next: step < last ? { step: step + 1 } : after && { hand: after.number, step: 0 },
    trickNext: { step: ends.find((end) => end > step) ?? last },
    end: { step: last },
    handBack: before && { hand: before.number, step: 0 },
    handNext: after && { hand: after.number, step: 0 },
    finding: positions[0] && { ...(ahead ?? positions[0]), viewer: "open" },
    view: { viewer: VIEWERS[(VIEWERS.indexOf(viewer) + 1) % VIEWERS.length] },
  } satisfies Record<string, Partial<Place> | undefined>;
}
