import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../src/crypto.js";
import { deck, Draws, inDeckOrder, SEATS } from "../src/log/deal.js";
import { entryError, OPTIONS } from "../src/log/form.js";
import { canonical, parse } from "../src/log/json.js";
import { BadLog, NewerLog } from "../src/log/read.js";
import { isSigned } from "../src/log/seal.js";
import { type Trust, verifyLog } from "../src/log/verify.js";
import { forge, KEY, lines, LOG, spec, vector, write } from "./example.js";

const TRUST = { publicKeys: [KEY] };
const OTHER = "ab".repeat(32);
const bytes = (hex: string) => Buffer.from(hex, "hex");

function fails(log: string | Uint8Array, message: RegExp, trust: Trust = TRUST) {
  assert.throws(() => verifyLog(log, trust), { name: "BadLog", message });
}

test("the canonical form", () => {
  const [input, output] = vector("canonical").split(/\r?\n/);
  assert.equal(canonical(parse(input!)), output);
});

test("the preimage of a hash", () => assert.equal(sha256(vector("preimage")), lines()[1].hash));

test("the secrets lead to the commitment", () => {
  const secrets = JSON.parse(vector("secrets"));
  let secret = secrets["secret(500)"];
  for (let step = 0; step < 500; step++) secret = sha256(bytes(secret));
  assert.equal(secret, secrets.commitment);
});

test("the draws", () => {
  for (const draw of JSON.parse(vector("draws"))) {
    const shuffled = draw.shuffled.split(" ");
    const list = draw.label === "dealer" ? SEATS : deck({ jokers: shuffled.length - 52 });
    assert.deepEqual(new Draws(bytes(draw.secret), bytes(draw.entropy)).shuffle(draw.label, list), shuffled);
  }
});

test("every sample event is well formed", () => {
  for (const event of lines(vector("events"))) {
    const salt = /kitty_taken|discarded|joker_set_aside/.test(event.type) ? { salt: "00".repeat(16) } : {};
    assert.equal(entryError({ ...lines()[1], event, ...salt }), undefined);
  }
});

test("the options are those of the spec", () => {
  const rows = [...spec("options.md").matchAll(/^\| `(\w+)` \| \S+ \| (.+?) \|/gm)];
  assert.deepEqual(rows.map((row) => row[1]).sort(), Object.keys(OPTIONS).sort());
  for (const [, name, values] of rows) {
    for (const word of values!.split(/, | to /)) {
      const value = /^(\d+|true|false)$/.test(word) ? JSON.parse(word) : word;
      assert.ok(OPTIONS[name as keyof typeof OPTIONS](value), `${name} = ${word}`);
    }
  }
});

test("a signed receipt is good, and is no seal", () => {
  const receipt = JSON.parse(vector("receipt"));
  assert.ok(isSigned("receipt", receipt));
  assert.ok(!isSigned("seal", receipt));
  assert.ok(!isSigned("receipt", { ...receipt, seq: receipt.seq + 1 }));
});

test("the example passes, and is what its key seals", () => {
  const gameId = "5f0c2a9e71b4d8366a1e90c7";
  const verified = { gameId, entries: 16, over: true, key: KEY, authentic: true, hands: 2, shuffled: 2 };
  assert.deepEqual(verifyLog(LOG, TRUST), verified);
  assert.equal(verifyLog(LOG).authentic, false);
  assert.deepEqual(lines(forge(() => {})), lines());
});

test("a log that was only saved anew passes", () => {
  const reordered = lines().map((line) => JSON.stringify(Object.fromEntries(Object.entries(line).reverse())));
  const utf16 = Buffer.from(`\ufeff${LOG}`, "utf16le");
  for (const saved of [
    Buffer.from(`\ufeff${LOG.replaceAll("\n", "\r\n \r\n")}`),
    LOG.replaceAll("\n", "\r"),
    LOG.replaceAll('":', '": ').replace("ë", "\\u00EB"),
    reordered.join("\n"),
    `\ufeff${LOG}`,
    utf16,
    Buffer.from(utf16).swap16(),
    forge((entries) => (entries[2].event.player_id = 'a\u2028b":1.5')),
    Buffer.from(forge((entries) => (entries[2].event.player_id = "a\ufffdb"))),
  ]) {
    assert.equal(verifyLog(saved, TRUST).entries, 16);
  }
});

test("a change to any value is caught", () => {
  function* changed(value: any): Generator<unknown> {
    if (typeof value === "object" && value !== null) {
      for (const key of Object.keys(value)) {
        for (const inner of changed(value[key])) yield Object.assign(structuredClone(value), { [key]: inner });
      }
    } else if (typeof value === "string") yield (value.startsWith("2") ? "3" : "2") + value.slice(1);
    else yield typeof value === "number" ? value + 1 : !value;
  }
  const logs = [...changed(lines())] as unknown[][];
  assert.ok(logs.length > 300);
  for (const log of logs) assert.throws(() => verifyLog(write(log), TRUST), BadLog);
});

test("an entry dropped, doubled or moved is caught, and so is a cut tail", () => {
  const all = lines();
  for (const [at, line] of all.entries()) {
    const logs = [all.toSpliced(at, 1), all.toSpliced(at, 0, line), all.slice(0, at)];
    if (at > 0) logs.push(all.toSpliced(at - 1, 2, line, all[at - 1]));
    for (const log of logs) assert.throws(() => verifyLog(write(log), TRUST), BadLog);
  }
});

test("what two readers could take differently is refused", () => {
  fails(LOG.replace('"seq":2,', '"seq":3,"\\u0073eq":2,'), /line 2.*"seq" is repeated/);
  for (const number of ["2.0", "2e0", "-0", "1234567890123456"]) {
    fails(LOG.replace('"seq":2,', `"seq":${number},`), /line 2.*not an integer/);
  }
  fails(LOG.replace("p-17", "\\ud800"), /line 3.*lone surrogate/);
  fails("[".repeat(17) + "]".repeat(17), /deeper than 16/);
  fails(`"${"x".repeat(16_384)}"`, /longer than/);
  fails(Buffer.alloc(32 * 2 ** 20 + 1), /larger than/);
  fails(Buffer.from(LOG, "latin1"), /not UTF-8/);
  fails("null", /entry 1: it has no event/);
});

const swapCards = ({ event: { hands } }: any) => {
  [hands.N, hands.E] = [hands.N.with(0, hands.E[0]), hands.E.with(0, hands.N[0])].map(inDeckOrder);
};
const given = (entries: any[]) => (entries[0].event.given_deals = 1);

const FORGERIES: [string, (entries: any[]) => unknown, RegExp][] = [
  ["an unknown key", (e) => (e[6].note = ""), /entry 7: the key "note" is unknown/],
  ["a type that is no text", (e) => (e[6].event.type = 7), /entry 7: the event type/],
  ["a missing field", (e) => delete e[6].event.bid, /entry 7: "bid" is missing/],
  ["no salt", (e) => delete e[5].salt, /entry 6: "salt" is missing/],
  ["a needless salt", (e) => (e[6].salt = e[5].salt), /entry 7: the key "salt"/],
  ["a day that never was", (e) => (e[6].time = "2026-02-30T00:00:00.000Z"), /entry 7: "time"/],
  ["cards out of order", (e) => e[5].event.kitty.reverse(), /entry 6: "kitty"/],
  ["jokers in words", (e) => (e[0].event.rules.jokers = "two"), /entry 1: "rules"/],
  ["no commitment", (e) => (e[0].event.commitment = null), /no commitment/],
  ["another commitment", (e) => (e[0].event.commitment = OTHER), /entry 12.*LOG-5/],
  ["another secret", (e) => (e[14].event.secret = OTHER), /entry 15.*LOG-5/],
  ["a secret held back", (e) => e.splice(11, 1), /entry 6: the secret of hand 1 is not revealed/],
  ["the last secret held back", (e) => e.splice(14, 1), /entry 13: the secret of hand 2 is not revealed/],
  ["a secret of the wrong hand", (e) => (e[11].event.hand = 2), /entry 12: no secret of hand 2/],
  ["a hand skipped", (e) => (e[12].event.hand = 3), /entry 13: hand 2 is due/],
  ["other entropy", (e) => (e[2].event.entropy = "c0ffef"), /entry 6.*LOG-6/],
  ["entropy after the deal", (e) => e.splice(4, 2, e[5], e[4]), /entry 5: the deal comes before/],
  ["two cards swapped", (e) => swapCards(e[12]), /entry 13: the secret does not give these cards/],
  ["another first dealer", (e) => (e[5].event.dealer = "N"), /entry 6: the dealer should be E/],
  ["a named dealer passed over", (e) => (e[0].event.dealer = "W"), /entry 6: the dealer should be W/],
  ["a deal that does not pass", (e) => (e[12].event.dealer = "E"), /entry 13: the dealer should be S/],
  ["another draw order", (e) => e[5].event.draw_order.reverse(), /entry 6.*this draw order/],
  ["a given deal short of a card", (e) => given(e) && e[5].event.kitty.pop(), /given deal is not the deck/],
  ["a given hand too small", (e) => given(e) && e[5].event.hands.N.pop(), /wrong size/],
  ["a given draw order cut", (e) => given(e) && e[5].event.draw_order.pop(), /draw order is not the deck/],
  ["a deal past the given ones", (e) => given(e) && swapCards(e[12]), /entry 13.*LOG-6/],
  ["play after the end", (e) => e.push({ ...e[6] }), /entry 16: game_ended stands inside/],
  ["no beginning", (e) => e.shift(), /entry 1: it is not game_created/],
];
for (const [name, change, message] of FORGERIES) {
  test(`the operator's own key cannot hide ${name}`, () => fails(forge(change), message));
}

test("a given deal need not be the shuffle, and is not counted as one", () => {
  const log = forge((entries) => given(entries) && swapCards(entries[5]));
  assert.equal(verifyLog(log, TRUST).shuffled, 1);
});

test("only a seat's first entropy counts", () => {
  const join = (entries: any[]) => ({ ...entries[2], event: { ...entries[2].event, entropy: "" } });
  assert.equal(verifyLog(forge((entries) => entries.splice(6, 0, join(entries)))).shuffled, 2);
});

test("a seal must fit its log and the trusted key", () => {
  const sealed = (changes: object) => forge(() => {}, changes);
  fails(LOG, /another key/, { publicKeys: [OTHER] });
  fails(LOG, /another key/, { publicKeys: [] });
  fails(write(lines().slice(0, -1)), /no seal/);
  fails(sealed({ game_id: "other" }), /another game/);
  fails(sealed({ hash: OTHER }), /another history/);
  fails(sealed({ head_seq: 15 }), /head lies before/);
  fails(sealed({ head_hash: OTHER }), /two hashes/);
  fails(sealed({ head_seq: 17 }), /after the end/);
  fails(sealed({ over: false }), /whether the game is over/);
});

test("receipts", () => {
  const [closed, open, head] = lines().slice(11, 14);
  const early = forge((entries) => entries.splice(12), { head_seq: head.seq, head_hash: head.hash });
  assert.equal(verifyLog(early, { receipts: [closed, head] }).over, false);
  fails(early, /only a later export/, { receipts: [open] });
  fails(early, /another hash/, { receipts: [{ seq: head.seq, hash: OTHER }] });
  fails(LOG, /another hash/, { receipts: [closed, { seq: 3, hash: OTHER }] });
  fails(LOG, /the game ends before it/, { receipts: [{ seq: 17, hash: OTHER }] });
});

const UNKNOWN_FEATURES: [(entries: any[]) => unknown, RegExp][] = [
  [(e) => Object.assign(e[0].event, { format: 2, colour: "red" }), /format 2/],
  [(e) => (e[0].event.rules_version = 2), /rules_version 2/],
  [(e) => (e[0].event.rules.wild_deuces = true), /option "wild_deuces"/],
  [(e) => (e[0].event.rules.jokers = 3), /jokers = 3/],
  [(e) => (e[0].event.rules.sport = "sometimes"), /sport = sometimes/],
  [(e) => (e[0].event.clock = { millis: 500, on_timeout: "nag" }), /on_timeout = nag/],
  [(e) => (e[0].event.clock = { millis: 500, on_timeout: "bot", tock: 1 }), /field "tock"/],
  [(e) => (e[6].event.type = "constructor"), /event type "constructor"/],
  [(e) => (e[6].event.wink = true), /field "wink"/],
  [(e) => (e[15].event.reason = "rained-off"), /ending "rained-off"/],
];
for (const [change, message] of UNKNOWN_FEATURES) {
  test(`a log with ${message.source} is called newer, unless its chain or seal is broken`, () => {
    const log = forge(change);
    assert.throws(
      () => verifyLog(log, TRUST),
      (error) => error instanceof NewerLog && message.test(error.message),
    );
    fails(log.replace("p-17", "p-18"), /entry 3: its hash/);
    fails(write(lines(log).toSpliced(14, 1)), /entry 15/);
    fails(write(lines(log).with(-1, lines().at(-1))), /another history/);
    fails(log, /another key/, { publicKeys: [OTHER] });
    fails(log, /another hash/, { receipts: [{ seq: 3, hash: OTHER }] });
  });
}
