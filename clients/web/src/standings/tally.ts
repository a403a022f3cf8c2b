/** Asking the referee for the standings. docs/tally.md describes their JSON. */

import { AUDIT_MILLIS } from "../desk/audits";
import type { Question } from "../replay/schema";
import { asCreator } from "../server";
import type { Evening } from "./evening";

/** A team or a player. Its other keys are the columns of the tables. */
export type Entrant = { name: string } & Record<string, string | number | boolean | null>;

export interface LeftOut {
  /** A file's name, perhaps followed by ", game 2". Questions are always about a whole file. */
  file: string;
  reason: string;
  message: string;
  questions: Question[];
}

export interface Tally {
  games: number;
  complete: boolean;
  rank_by: string[];
  teams: Entrant[];
  players: Entrant[];
  deals: { surprising: boolean; message: string };
  left_out: LeftOut[];
  passed_over: { file: string; reason: string; message: string }[];
  undecided: { file: string; ending: string | null }[];
  notes: string[];
  csv: Uint8Array<ArrayBuffer>;
}

export async function tallyOf({ files, roster, rankBy, timeCalled, timed, rules }: Evening): Promise<Tally> {
  const request = {
    files,
    roster,
    rankBy,
    preset: rules?.preset,
    options: { ...rules?.options, ...(timed && { target: "0" }) },
    answers: timeCalled ? ["Ended: time"] : [],
  };
  const { json, csv } = await asCreator((rpc, call) => rpc.tallyFiles(request, { ...call, timeoutMs: AUDIT_MILLIS }));
  return { ...JSON.parse(json), csv };
}
