// The vectors of spec/log.md, and forgeries of its example log.

import { createPrivateKey, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { sha256 } from "../src/crypto.js";
import { canonical } from "../src/log/json.js";

export function spec(page: string): string {
  return readFileSync(new URL(`../../../../spec/${page}`, import.meta.url), "utf8");
}

export function vector(name: string): string {
  return new RegExp(`<!-- vector: ${name} -->\\r?\\n\`{3}\\w+\\r?\\n(.*?)\\r?\\n\`{3}`, "s").exec(spec("log.md"))![1]!;
}

export const LOG = vector("log");
export const lines = (log = LOG): any[] => log.split("\n").map((line) => JSON.parse(line));
export const write = (values: unknown[]) => values.map(canonical).join("\n");
export const KEY: string = lines().at(-1).seal.key;

const SECRET = /private key is the 32 bytes `(\w+)`/.exec(spec("log.md"))![1];
const SIGNER = createPrivateKey({
  key: Buffer.from(`302e020100300506032b657004220420${SECRET}`, "hex"),
  format: "der",
  type: "pkcs8",
});

/** The example as its own operator could rewrite it: changed, chained again and sealed again. */
export function forge(change: (entries: any[]) => unknown, sealChanges: object = {}): string {
  const entries = lines().slice(0, -1);
  change(entries);
  let hash = "0".repeat(64);
  for (const [index, entry] of entries.entries()) {
    delete entry.hash;
    entry.seq = index + 1;
    hash = entry.hash = sha256(hash + canonical(entry));
  }
  const seq = entries.length;
  const over = entries.at(-1).event.type === "game_ended";
  const { game_id } = lines()[0].event;
  const seal = { game_id, seq, hash, head_seq: seq, head_hash: hash, over, key: KEY, ...sealChanges };
  const signature = sign(null, Buffer.from(`bid-whist-referee seal v1\n${canonical(seal)}`), SIGNER).toString("hex");
  return write([...entries, { seal: { ...seal, signature } }]);
}
