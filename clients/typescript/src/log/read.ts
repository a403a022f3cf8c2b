// From a file to a checked chain of entries (LOG-1 and LOG-2).

import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { sha256, utf8 } from "../crypto.js";
import { type Entry, entryError, linkError, type LogEvent, unknownFeature, type Seal, sealError } from "./form.js";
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
  unknown?: string;
}

export function readLog(file: Uint8Array | string): Log {
  const { length } = typeof file === "string" ? utf8(file) : file;
  if (length > MOST_BYTES) throw new BadLog("LOG-1", "the file", "it is larger than 32 MiB");
  const entries: Entry[] = [];
  let seal: Seal | undefined;
  let unknown: string | undefined;
  // The web's standard way to decode: UTF-8, or UTF-16 by its byte order mark, as Windows PowerShell saves it.
  const text = typeof file === "string" ? file : legacyHookDecode(file);
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    if (!line.trim()) continue;
    const place = `line ${index + 1}`;
    if (seal) throw new BadLog("LOG-3", place, "it follows the seal");
    const value = readLine(line, place);
    if (isObject(value) && Object.keys(value).join() === "seal") {
      const fault = sealError(value.seal);
      if (fault) throw new BadLog("LOG-3", "the seal", fault);
      seal = value.seal as Seal;
    } else {
      const previous = entries.at(-1)?.hash ?? NO_HASH;
      // Only a sound hash tells a later release from damage.
      const found = isObject(value) && isObject(value.event) && unknownFeature(value.event);
      if (found && isChained(value, previous)) unknown ??= found;
      entries.push(readEntry(value, entries.length + 1, previous, unknown ? linkError : entryError));
    }
  }
  const terms = entries[0]?.event;
  if (!terms) throw new BadLog("LOG-1", "the file", "it has no entries");
  if (terms.type !== "game_created") throw new BadLog("LOG-7", "entry 1", "it is not game_created");
  return { terms, entries, seal, unknown };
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

function readEntry(value: unknown, seq: number, previous: string, formError: typeof entryError): Entry {
  const place = `entry ${seq}`;
  const fault = formError(value);
  if (fault) throw new BadLog("LOG-1", place, fault);
  const entry = value as Entry;
  if (entry.seq !== seq) throw new BadLog("LOG-2", place, `entry ${entry.seq} stands in its place`);
  if (isChained({ ...entry }, previous)) return entry;
  // A file saved in another encoding must not be taken for a forgery.
  if (canonical(entry).includes("\ufffd")) throw new BadLog("LOG-1", place, "it is not UTF-8 text, or it was changed");
  throw new BadLog("LOG-2", place, "its hash does not match its content");
}
