import assert from "node:assert/strict";
import { test } from "node:test";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { EventSchema } from "../src/index.js";
import { SEATS } from "../src/log/deal.js";
import { canonical } from "../src/log/json.js";
import { DealCheck, joiningOf } from "../src/deal-check.js";
import { forge, lines } from "./example.js";

const bytes = (hex: string) => Buffer.from(hex, "hex");

/** As much of an entry as South's deal check reads. */
function kind(entry: any): MessageInitShape<typeof EventSchema>["kind"] {
  const { type, seat, entropy, hands, secret, kitty, card } = entry.event;
  switch (type) {
    case "game_created":
      return { case: "gameCreated", value: { entry: canonical(entry) } };
    case "player_joined":
      return { case: "playerJoined", value: { seat: SEATS.indexOf(seat) + 1, entropy: bytes(entropy) } };
    case "dealt":
      return { case: "dealt", value: { hands: [{ seat: 3, cards: { known: hands.S } }] } };
    case "secret_revealed":
      return { case: "secretRevealed", value: { secret: bytes(secret) } };
    case "hand_thrown_in":
      return { case: "handThrownIn", value: { kitty: { known: kitty } } };
    case "card_played":
      return { case: "cardPlayed", value: { seat: SEATS.indexOf(seat) + 1, card } };
    case "cards_shown":
      return { case: "cardsShown", value: { hands: [{ seat: 2, cards: { known: hands.E } }] } };
    case "bid_made":
      return { case: "bidMade", value: {} };
    case "game_ended":
      return { case: "gameEnded", value: {} };
    default:
      return { case: undefined };
  }
}

function shown(viewer: DealCheck, entries: any[]): DealCheck {
  for (const entry of entries) viewer.see(create(EventSchema, { seq: entry.seq, hash: entry.hash, kind: kind(entry) }));
  viewer.caughtUp();
  return viewer;
}

function checkedBySouth(change: (entries: any[]) => unknown, entropy = "c0ffee", log?: string) {
  const entries = lines(log).slice(0, -1);
  const invite = `invite_game_S_${entries[0].hash}_secret`;
  const south = new DealCheck(joiningOf({ token: "seat_game_S_secret", invite, entropy }));
  change(entries);
  return shown(south, entries);
}

const otherCards = (e: any[]) => (e[12].event.hands.S = e[12].event.hands.N);
const eastPlaysSouths = (e: any[]) => (e[7].event = { type: "card_played", seat: "E", card: e[5].event.hands.S[0] });

test("a player accepts the example, but not with its entropy dropped, unless it is a replacement", () => {
  const { handsChecked, entropyCounted } = checkedBySouth(() => {});
  assert.deepEqual([handsChecked, entropyCounted], [2, true]);
  assert.throws(() => checkedBySouth(() => {}, "aa"), /does not hold this player's entropy/);
  assert.ok(!checkedBySouth((e) => e.splice(7, 0, { event: { ...e[2].event, entropy: "" } }), "aa").entropyCounted);
});

test("a table invite and a rematch bind the server as a seat's invite does", () => {
  const entries = lines().slice(0, -1);
  const check = (ticket: { invite?: string; firstHash?: string; entropy?: string }) =>
    shown(new DealCheck(joiningOf({ token: "seat_game_S_secret", invite: "", entropy: "c0ffee", ...ticket })), entries);
  for (const promise of [(hash: string) => ({ invite: `invite_game_${hash}_secret` }), (firstHash: string) => ({ firstHash })]) {
    assert.ok(check(promise(entries[0].hash)).entropyCounted);
    assert.throws(() => check(promise(entries[1].hash)), /LOG-5/);
    assert.throws(() => check({ ...promise(entries[0].hash), entropy: "aa" }), /this player's entropy/);
  }
  const repeated = check({ firstHash: entries[0].hash, entropy: "" });
  assert.deepEqual([repeated.handsChecked, repeated.entropyCounted], [2, false]);
});

test("a viewer with no invite checks the rest", () => {
  const entries = lines().slice(0, -1);
  assert.equal(shown(new DealCheck(), entries).handsChecked, 2);
  entries[10].event.kitty = entries[5].event.hands.N.slice(0, 6);
  assert.throws(() => shown(new DealCheck(), entries), /entry 12.*cards dealt/);
});

test("what a later release may have dealt or moved in a new way is no cheat", () => {
  const newer = forge((e) => (e[0].event.rules.strip_deuces = true));
  assert.equal(checkedBySouth(otherCards, "c0ffee", newer).handsChecked, 1);
  assert.equal(checkedBySouth((e) => eastPlaysSouths(e) && (e[6].event.type = "cards_passed")).handsChecked, 2);
});

const LIES: [string, (entries: any[]) => unknown, RegExp][] = [
  ["another commitment", (e) => (e[0].event.commitment = "ab".repeat(32)), /not the one in the invite/],
  ["a deal called given", (e) => (e[0].event.given_deals = 1), /not the one in the invite/],
  ["another secret", (e) => (e[14].event.secret = "ab".repeat(32)), /entry 15.*committed/],
  ["other cards", otherCards, /entry 15.*cards dealt/],
  ["its own card played by another", eastPlaysSouths, /entry 12.*cards dealt/],
  [
    "its own cards shown as another's",
    (e) => (e[7].event = { type: "cards_shown", hands: { E: e[5].event.hands.S } }),
    /entry 12.*cards dealt/,
  ],
  ["a secret held back", (e) => e.splice(11, 1), /entry 13.*not revealed/],
  ["the last secret held back", (e) => e.splice(14, 1), /entry 16.*not revealed/],
];
for (const [name, change, message] of LIES) {
  test(`a player notices ${name}`, () => assert.throws(() => checkedBySouth(change), message));
}
