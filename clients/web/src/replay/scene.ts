/** Looking up what the table shows. Nothing here knows a rule, or who may see which card. */

import type { Mark } from "../cards/Card";
import type { Seat } from "../cards/names";
import type { Books, Viewer } from "./case";
import type { Case, HandScript, SharedScene, TrickScript, ViewerScene } from "./schema";

export const FACE_DOWN = "#";

export type Scene = SharedScene & ViewerScene;

export function sceneAt({ texts }: Case, hand: HandScript, step: number, viewer: Viewer): Scene {
  const scene: Partial<Record<keyof Scene, string>> = {};
  for (const [part, index] of Object.entries({ ...hand.shared, ...hand.views[viewer] })) {
    const track = hand.tracks[index] ?? [];
    const change = track.findLastIndex((from, at) => at % 2 === 0 && from <= step);
    scene[part as keyof Scene] = texts[track[change + 1] ?? 0];
  }
  return scene as Scene;
}

export function lastStep(hand: HandScript): number {
  return hand.seqs.length - 1;
}

export function cardsIn(pile: string): string[] {
  return pile ? pile.split(" ") : [];
}

export function playsOf(trick: TrickScript) {
  return trick.plays.map((play, at) => ({ seat: play.charAt(0) as Seat, card: play.slice(1), step: trick.from + at }));
}

export const MARKS = {
  offence: { kind: "bad", words: "the offending card" },
  proof: { kind: "note", words: "the proof" },
  open: { kind: "doubt", words: "an unproved play" },
} as const satisfies Record<string, Mark>;

/** By seat then card. A seat's view has none, since they rest on cards that it has not seen. */
export function marksIn({ findings, openPlays }: Case, hand: HandScript, viewer: Viewer): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  const here = (issue: { hand?: number }) => viewer === "open" && issue.hand === hand.number;
  for (const { seat, card } of openPlays.filter(here)) marks.set(`${seat}${card}`, MARKS.open);
  for (const { seat, proof } of findings.filter(here)) if (proof) marks.set(`${seat}${proof.card}`, MARKS.proof);
  for (const { seat, card } of findings.filter(here)) if (card) marks.set(`${seat}${card}`, MARKS.offence);
  return marks;
}

export function booksText([least, most]: Books): string {
  return least === most ? `${least}` : `${least}–${most}`;
}
