// Seals and receipts (LOG-3 and LOG-4).

import { signedBy } from "../crypto.js";
import type { Seal, SignedReceipt } from "./form.js";
import { canonical } from "./json.js";
import { BadLog, type Log } from "./read.js";

export interface Checkpoint {
  seq: number;
  hash: string;
}

/** Whether the signature is good under the key that the seal or receipt itself names. */
export function isSigned(label: "seal" | "receipt", { signature, ...covered }: Seal | SignedReceipt): boolean {
  return signedBy(covered.key, signature, `bid-whist-referee ${label} v1\n${canonical(covered)}`);
}

export function checkSeal({ terms, entries, seal, unknown }: Log, trusted?: readonly string[]): void {
  if (!seal) {
    if (trusted) throw new BadLog("LOG-3", "the file", "it has no seal");
    return;
  }
  const last = entries.at(-1)!;
  const require = (holds: boolean, fault: string) => {
    if (!holds) throw new BadLog("LOG-3", "the seal", fault);
  };
  require(isSigned("seal", seal), "its signature is bad");
  require(trusted?.some((key) => key.toLowerCase() === seal.key) ?? true, `it was made by another key, ${seal.key}`);
  require(seal.seq === last.seq, `it is for entry ${seal.seq}, but the log ends at entry ${last.seq}`);
  require(seal.hash === last.hash, "it is for another history");
  require(seal.head_seq >= seal.seq, "its head lies before the last entry");
  require(seal.head_seq > seal.seq || seal.head_hash === seal.hash, "it gives the last entry two hashes");
  if (unknown) return; // The rest depends on what the events mean.
  require(seal.game_id === terms.game_id, "it is for another game");
  require(seal.over === (last.event.type === "game_ended"), "it is wrong about whether the game is over");
  require(!seal.over || seal.head_seq === seal.seq, "it names entries after the end of the game");
  // Or else an operator could escape every check of its deals.
  require(terms.commitment !== null, "it is on a log with no commitment, which no server writes");
}

export function checkReceipt({ entries, seal }: Log, { seq, hash }: Checkpoint): void {
  const found = entries[seq - 1]?.hash ?? (seq === seal?.head_seq ? seal.head_hash : undefined);
  if (found === hash.toLowerCase()) return;
  let fault = "the log ends before it; only a later export can confirm it";
  if (found) fault = "the log has another hash there, so the histories differ";
  else if (entries.at(-1)!.event.type === "game_ended") fault = "the game ends before it, so the histories differ";
  throw new BadLog("LOG-4", `the receipt for entry ${seq}`, fault);
}
