/** The files of an evening, and all that the director has said about them. */

import { useLayoutEffect, useState } from "preact/hooks";
import { inStore } from "../database";
import type { RulesChoice } from "../start/HouseRules";

export interface Paper {
  /** No other has the same. In a dropped folder it is the path, which may tell the round. */
  name: string;
  /** The name that it came with, which another may have had first. */
  givenName: string;
  content: Uint8Array;
  /** The lines that are added to it. */
  answers: string[];
}

export interface Evening {
  files: Paper[];
  /** Files that came with the name of another, until the director has said what each is. */
  namesakes: Paper[];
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

export const BLANK_EVENING: Evening = {
  files: [],
  namesakes: [],
  roster: "",
  rankBy: [],
  timeCalled: false,
  timed: false,
};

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

/** The files of which this one may be a correction. */
export function namedLike(files: readonly Paper[], { name }: Paper): Paper[] {
  return files.filter((file) => file.name === name || file.givenName === name);
}

export function isHeld({ files, namesakes }: Evening, file: Paper): boolean {
  return namedLike([...files, ...namesakes], file).some(({ content }) => isSame(content, file.content));
}

function isSame(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

/** It replaces nothing. One that is there already is skipped, and one whose name is taken waits as a namesake. */
export function withFile(evening: Evening, file: Paper): Evening {
  const { files, namesakes } = evening;
  if (isHeld(evening, file)) return evening;
  return namedLike(files, file).length > 0
    ? { ...evening, namesakes: [...namesakes, file] }
    : { ...evening, files: [...files, file] };
}

/** The first namesake becomes a file of its own. */
export function withNamesakeKept(evening: Evening): Evening {
  const [file, ...namesakes] = evening.namesakes;
  if (!file) return evening;
  return { ...evening, namesakes, files: [...evening.files, { ...file, name: freeName(evening, file.name) }] };
}

/** The first namesake takes the place of the file with this name. */
export function withNamesakeFor(evening: Evening, name: string): Evening {
  const [file, ...namesakes] = evening.namesakes;
  if (!file) return evening;
  return { ...evening, namesakes, files: evening.files.map((old) => (old.name === name ? { ...file, name } : old)) };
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
function freeName({ files }: Evening, name: string): string {
  for (let copy = 2; ; copy++) {
    const tried = name.replace(/(\.[^./]*)?$/, (ending) => ` (${copy})${ending}`);
    if (!files.some((file) => file.name === tried)) return tried;
  }
}
