/** The files of an evening, and all that the director has said about them. */

import { useLayoutEffect, useState } from "preact/hooks";
import { inStore } from "../database";
import type { RulesChoice } from "../start/HouseRules";

export interface Paper {
  /** No other has the same. In a dropped folder it is the path, which may tell the round. */
  name: string;
  content: Uint8Array;
  /** The lines that are added to it. */
  answers: string[];
}

export interface Evening {
  files: Paper[];
  /** The name of the file that lists the teams, if one does. */
  roster: string;
  /** Empty for the referee's usual order. */
  rankBy: string[];
  timeCalled: boolean;
  /** Whether the games had no target. */
  timed: boolean;
  /** In place of each sheet's own. */
  rules?: RulesChoice;
}

export type OnChange = (change: (evening: Evening) => Evening) => void;

export const BLANK_EVENING: Evening = { files: [], roster: "", rankBy: [], timeCalled: false, timed: false };

// Two referees may share an origin, under different prefixes.
const KEY = `standings ${new URL(".", location.href).pathname}`;

/** It is undefined until it has been read. It outlives a reload, and a second window follows its changes. */
export function useEvening(): [Evening | undefined, OnChange] {
  const [evening, setEvening] = useState<Evening>();
  const [channel] = useState(() => new BroadcastChannel(KEY));
  useLayoutEffect(() => {
    const read = async () => setEvening((await inStore<Evening>((store) => store.get(KEY))) ?? BLANK_EVENING);
    channel.onmessage = read;
    read();
    return () => channel.close();
  }, []);
  const onChange: OnChange = (change) =>
    setEvening((old = BLANK_EVENING) => {
      const changed = change(old);
      inStore((store) => store.put(changed, KEY))
        .then(() => channel.postMessage(""))
        .catch(() => {}); // the page has been left, and the channel closed
      return changed;
    });
  return [evening, onChange];
}

/** It takes the place of one with the same name. */
export function withFile(evening: Evening, file: Paper): Evening {
  return { ...evening, files: [...evening.files.filter(({ name }) => name !== file.name), file] };
}

export function withoutFile(evening: Evening, name: string): Evening {
  const files = evening.files.filter((file) => file.name !== name);
  return { ...evening, files, roster: evening.roster === name ? "" : evening.roster };
}

export function withAnswers(evening: Evening, name: string, change: (answers: string[]) => string[]): Evening {
  const files = evening.files.map((file) => (file.name === name ? { ...file, answers: change(file.answers) } : file));
  return { ...evening, files };
}

/** As in "table 1 (2).csv". */
export function freeName({ files }: Evening, name: string): string {
  for (let copy = 2; ; copy++) {
    const tried = name.replace(/(\.[^./]*)?$/, (ending) => ` (${copy})${ending}`);
    if (!files.some((file) => file.name === tried)) return tried;
  }
}
