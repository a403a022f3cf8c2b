// From a file to a checked chain of entries (LOG-1 and LOG-2).

import { sha256, toHex, utf8 } from "../crypto.js";
import { type Entry, entryMisfit, linkMisfit, type LogEvent, novelty, type Seal, sealMisfit } from "./form.js";
import { canonical, isObject, type Json, parse } from "./json.js";

export const MOST_BYTES = 32 * 2 ** 20;
export const NO_HASH = "0".repeat(64);

/** A log that fails a check. The message starts with the place, and may quote the file. */
export class BadLog extends Error {
  override name = "BadLog";

  constructor(
    /** The id of the rule in spec/log.md. */
    readonly rule: string,
    place: string,
    fault: string,
  ) {
    super(`${place}: ${fault} (${rule})`);
  }
}

/** A log from a later release, which may well be sound. */
export class NewerLog extends Error {
  override name = "NewerLog";
}

export interface Log {
  terms: LogEvent<"game_created">;
  entries: Entry[];
  seal?: Seal;
  /** The first thing in it that only a later release can read. Only the chain of such a log has been checked. */
  news?: string;
}

export function readLog(file: Uint8Array | string): Log {
  const { length } = typeof file === "string" ? utf8(file) : file;
  if (length > MOST_BYTES) throw new BadLog("LOG-1", "the file", "it is larger than 32 MiB");
  const entries: Entry[] = [];
  let seal: Seal | undefined;
  let news: string | undefined;
  for (const [index, line] of decode(file)
    .split(/\r\n|\r|\n/)
    .entries()) {
    if (!line.trim()) continue;
    const place = `line ${index + 1}`;
    if (seal) throw new BadLog("LOG-3", place, "it follows the seal");
    const value = readLine(line, place);
    if (isObject(value) && Object.keys(value).join() === "seal") {
      const fault = sealMisfit(value.seal);
      if (fault) throw new BadLog("LOG-3", "the seal", fault);
      seal = value.seal as Seal;
    } else {
      const previous = entries.at(-1)?.hash ?? NO_HASH;
      // Only a sound hash tells a later release from damage.
      const found = isObject(value) && isObject(value.event) && novelty(value.event);
      if (found && isChained(value, previous)) news ??= found;
      entries.push(readEntry(value, entries.length + 1, previous, news ? linkMisfit : entryMisfit));
    }
  }
  const terms = entries[0]?.event;
  if (!terms) throw new BadLog("LOG-1", "the file", "it has no entries");
  if (terms.type !== "game_created") throw new BadLog("LOG-7", "entry 1", "it is not game_created");
  return { terms, entries, seal, news };
}

function decode(file: Uint8Array | string): string {
  if (typeof file === "string") return file.replace(/^\ufeff/, "");
  // Windows PowerShell saves redirected output as UTF-16.
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[toHex(file.subarray(0, 2))];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(file);
  } catch {
    throw new BadLog("LOG-1", "the file", `it is not ${(encoding ?? "utf-8").toUpperCase()} text`);
  }
}

function readLine(line: string, place: string): Json {
  try {
    return parse(line.trim());
  } catch (error) {
    if (error instanceof SyntaxError) throw new BadLog("LOG-1", place, `it is not a log's JSON: ${error.message}`);
    throw error;
  }
}

function isChained({ hash, ...covered }: Record<string, unknown>, previous: string): boolean {
  return hash === sha256(previous + canonical(covered));
}

function readEntry(value: unknown, seq: number, previous: string, misfit: typeof entryMisfit): Entry {
  const place = `entry ${seq}`;
  const fault = misfit(value);
  if (fault) throw new BadLog("LOG-1", place, fault);
  const entry = value as Entry;
  if (entry.seq !== seq) throw new BadLog("LOG-2", place, `entry ${entry.seq} stands in its place`);
  if (!isChained({ ...entry }, previous)) throw new BadLog("LOG-2", place, "its hash does not match its content");
  return entry;
}
