// The client against a real referee. tests/clients starts one and names it in the environment.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Code } from "@connectrpc/connect";
import { choose, Ending, type MoveInit, Phase, Referee, Seat, Team, verifyLog } from "../src/index.js";

const { REFEREE_SERVER, REFEREE_OPERATOR_KEY } = process.env;
const referee = new Referee(REFEREE_SERVER!, { operatorKey: REFEREE_OPERATOR_KEY, heartbeatMillis: 100 });
after(() => referee.close());

const overHttp = REFEREE_SERVER!.startsWith("http");
const PASS: MoveInit = { kind: { case: "bid", value: { isPass: true } } };

/** North's seat against three bots. North bids first. */
async function sit(terms: Parameters<Referee["createGame"]>[0] = {}) {
  const bots = [Seat.EAST, Seat.SOUTH, Seat.WEST];
  const game = await referee.createGame({ bots, dealer: Seat.WEST, options: { max_hands: "1" }, ...terms });
  return { game, table: await referee.join(game.invites[0]!.code) };
}

test("the bot finishes every preset, with pauses, and its receipt fits the export", async () => {
  const { publicKeys } = await referee.serverInfo();
  for (const { preset } of (await referee.call((rpc, options) => rpc.listPresets({}, options))).presets) {
    const { table } = await sit({ preset, pause: true, options: { max_hands: "2", target: "0" } });
    await table.play(choose);
    const log = verifyLog(await table.exportLog(), { publicKeys, receipts: [table.receipt!] });
    assert.deepEqual([log.over, log.entries, log.shuffled], [true, table.cursor, log.hands]);
    assert.ok(log.hands >= 2);
  }
});

test("a refusal has its reason and rule, on a call and on the stream, and play goes on after it", async () => {
  const { table } = await sit();
  const tooHigh: MoveInit = { kind: { case: "bid", value: { level: 3 } } };
  const refusal = { name: "Refused", reason: "BID_NOT_ALLOWED", rule: /^BID-/, code: Code.FailedPrecondition };
  await assert.rejects(table.move(tooHigh), refusal);
  await assert.rejects(
    table.play(() => tooHigh),
    refusal,
  );
  assert.ok((await table.play(choose)).winner);
});

test("a hint is a move that can be sent as it is", async () => {
  const { table } = await sit();
  const { move, reason, seq } = await table.hint();
  assert.equal((await table.move(move!, seq)).events[0]!.kind.case, "bidMade");
  assert.ok(reason);
});

test("a request id makes a move count once, and a late move is refused", async () => {
  const { table } = await sit();
  const { seq } = (await table.view()).prompt!;
  const first = await table.move(PASS, seq, "mine");
  assert.deepEqual((await table.move(PASS, seq, "mine")).events, first.events);
  await assert.rejects(table.move(PASS, seq), { reason: "STALE_SEQ" });
});

test("a player too slow for the clock loses that turn and plays on", async () => {
  const { game, table } = await sit({ clock: { millis: 300 } });
  let turns = 0;
  const end = await table.play(async (view) => {
    while (turns === 0 && (await table.view()).prompt!.seq === view.prompt!.seq) await sleep(50);
    turns += 1;
    return choose(view);
  });
  assert.ok(end.winner && turns > 1);
  assert.match(String(await referee.table(game.hostToken).exportLog()), /timed_out/);
});

test("cover, a time bank, the last hand and a concession, in a log that the verifier reads", async () => {
  const clock = { millis: 1000, bankMillis: 600_000 };
  const options = { claims: "true", ties: "stand", min_no_trump_bid: "4", target: "1000" };
  const game = await referee.createGame({
    bots: [Seat.EAST, Seat.WEST],
    dealer: Seat.WEST,
    clock,
    options,
    timeLimitMillis: 3_600_000,
  });
  const [north, south] = await Promise.all(game.invites.map(({ code }) => referee.join(code)));
  const host = referee.table(game.hostToken);
  await south!.setAway();
  await south!.setAway(false);
  await host.setAway(true, Seat.SOUTH);
  await host.callLastHand();
  const { away, lastHand, banks } = await north!.view();
  assert.deepEqual([away, lastHand, banks.length], [[Seat.SOUTH], true, 4]);

  await sleep(1100);
  const end = await north!.play((view) => {
    const { phase, legalMoves, optionalMoves } = view.prompt!;
    if (phase === Phase.BIDDING) return legalMoves.at(-1)!;
    return optionalMoves.find(({ kind }) => kind.case === "concede") ?? choose(view);
  });
  assert.deepEqual([end.reason, end.winner, north!.handsChecked], [Ending.LAST_HAND, Team.EW, 1]);
  const log = await host.exportLog();
  assert.equal(verifyLog(log, { receipts: [north!.receipt!] }).shuffled, 1);
  assert.deepEqual(
    [(await host.audit()).verdict, (await referee.auditFile({ file: log })).verdict],
    ["clean", "clean"],
  );
  assert.equal(JSON.parse((await referee.tallyFiles({ files: [{ name: "game.jsonl", content: log }] })).json).games, 1);
  for (const type of ["player_away", "player_back", "bank_spent", "last_hand_called", "conceded", "cards_shown"]) {
    assert.match(String(log), new RegExp(`"type":"${type}"`));
  }
});

test("one link, a host's forfeit and a rematch, in logs that the verifier reads", async () => {
  const terms = { oneLink: true, rematches: true, noHints: true, hostSeat: Seat.SOUTH, timeLimitMillis: 3_600_000 };
  const game = await referee.createGame({ ...terms, bots: [Seat.NORTH], options: { max_hands: "1" } });
  const west = await referee.join(game.tableInvite, { playerId: "Wes", seat: Seat.WEST });
  const { freeSeats, hostSeat } = await referee.invitation(game.tableInvite);
  assert.deepEqual([freeSeats, hostSeat], [[Seat.EAST], Seat.SOUTH]);
  const east = await referee.join(game.tableInvite);
  const south = await referee.join(game.invites.find(({ seat }) => seat === Seat.SOUTH)!.code);
  const host = referee.table(game.hostToken);
  await host.forfeit(Team.EW);
  const { reason, winner, byHost } = await west.play(choose);
  assert.deepEqual([reason, winner, byHost, west.entropyCounted], [Ending.FORFEIT, Team.NS, true, true]);

  const next = [await west.rematch()];
  const { accepted, token } = await host.rematchProgress();
  assert.deepEqual(accepted, [Seat.WEST]);
  next.push(await east.rematch(), await south.rematch());
  const repeated = await west.rematch();
  await referee.table(token).abandon();
  for (const table of [...next, repeated]) await table.play(choose);
  assert.deepEqual([next[0]!.handsChecked, next[0]!.entropyCounted], [1, true]);
  assert.deepEqual([repeated.token, repeated.handsChecked, repeated.entropyCounted], [next[0]!.token, 1, false]);
  for (const table of [west, repeated]) assert.ok(verifyLog(await table.exportLog()).over);
});

test("a watcher is told that a seat is offline, and may have a bot cover", { skip: !overHttp }, async () => {
  const game = await referee.createGame({ bots: [Seat.EAST, Seat.WEST], dealer: Seat.WEST });
  const [north, south] = await Promise.all(game.invites.map(({ code }) => referee.join(code)));
  for await (const _ of north!.watch()) break;
  for await (const { events, view } of south!.watch()) {
    if (!view?.offline.length) continue;
    assert.deepEqual([events, view.offline], [[], [Seat.NORTH]]);
    break;
  }
  await south!.setAway(true, Seat.NORTH);
  await referee.table(game.hostToken).abandon();
  const log = await south!.exportLog();
  assert.match(String(log), /"by_seat":"S"/);
  assert.ok(verifyLog(log).over);
});

test("a watcher resumes from its cursor, and stops at the end", async () => {
  const { game, table } = await sit();
  const watcher = referee.table(game.spectatorToken);
  const seen: number[] = [];
  for await (const { events } of watcher.watch()) {
    seen.push(...events.map(({ seq }) => seq));
    break;
  }
  const { view } = await table.move({ kind: { case: "resign", value: {} } });
  for (let again = 0; again < 2; again++) {
    for await (const { events } of watcher.watch()) seen.push(...events.map(({ seq }) => seq));
  }
  assert.deepEqual(
    seen,
    Array.from({ length: view!.prompt!.seq }, (_, index) => index + 1),
  );
  const end = await referee.table(table.token).play(choose);
  assert.deepEqual([end.reason, end.winner], [Ending.RESIGNED, Team.EW]);
});

test("a replaced player stops, and its replacement finishes", async () => {
  const { game, table } = await sit();
  let invite = "";
  const replaced = table.play(async () => {
    ({ invite } = await referee.call((rpc, options) => rpc.replaceSeat({ seat: Seat.NORTH }, options), game.hostToken));
    return PASS;
  });
  await assert.rejects(replaced, { name: "Refused", code: Code.Unauthenticated });
  assert.ok((await (await referee.join(invite)).play(choose)).winner);
});

test("a token that the operator issues plays its seat of a hosted game, and checks the deal", async () => {
  const players = [{ seat: Seat.NORTH, playerId: "user-17" }];
  const bots = [Seat.EAST, Seat.SOUTH, Seat.WEST];
  const { gameId } = await referee.createGame({ players, bots, options: { max_hands: "1" } });
  const table = referee.table(await referee.issueToken(gameId, Seat.NORTH));
  assert.ok((await table.play(choose)).winner);
  assert.equal(table.handsChecked, 1);
});

test("listing goes through every page", async () => {
  const labels = { run: crypto.randomUUID() };
  const made = [];
  for (let count = 0; count < 3; count++) made.push((await referee.createGame({ labels })).gameId);
  const listed = [];
  for await (const { gameId } of referee.listGames({ labels, pageSize: 2 })) listed.push(gameId);
  assert.deepEqual(listed.sort(), made.sort());
});

test("a forgotten player's name and listing are gone", async () => {
  const playerId = crypto.randomUUID();
  const players = [{ seat: Seat.NORTH, playerId, name: "Zenobia" }];
  const { gameId } = await referee.createGame({ players, bots: [Seat.EAST, Seat.SOUTH, Seat.WEST], labels: { playerId } });
  await referee.forgetPlayer(playerId);
  assert.ok((await referee.listGames({ playerId }).next()).done);
  const { value: game } = await referee.listGames({ labels: { playerId } }).next();
  assert.deepEqual([game.gameId, game.players[0].name], [gameId, ""]);
});

test("a signal ends one watch, which can go on later, and a ticket brings back the checks", async () => {
  const { table } = await sit();
  const stop = new AbortController();
  const updates = table.watch(stop.signal);
  await updates.next();
  const next = updates.next();
  stop.abort();
  assert.equal((await next).done, true);
  await table.play(choose);

  const again = referee.table(JSON.parse(JSON.stringify(table.ticket)));
  await again.play(choose);
  assert.deepEqual([table.handsChecked, again.handsChecked, again.entropyCounted], [1, 1, true]);
  await assert.rejects(referee.table({ ...table.ticket!, entropy: "00" }).play(choose), /this player's entropy/);
});

test("a relay answers each move, ends one subscription alone, and follows a new cursor", {
  skip: overHttp,
}, async () => {
  const players = [Seat.NORTH, Seat.EAST, Seat.SOUTH, Seat.WEST].map((seat) => ({ seat, playerId: `user-${seat}` }));
  const { gameId } = await referee.createGame({ players, dealer: Seat.WEST });
  const relay = referee.relay();
  const updates = (async function* () {
    for await (const relayed of relay) yield* relayed.updates;
  })();
  const next = async () => (await updates.next()).value!;

  relay.subscribe("0".repeat(24));
  assert.equal((await next()).ended!.reason, "GAME_NOT_FOUND");
  relay.subscribe(gameId, Seat.NORTH, { views: true });
  const { prompt, view } = (await next()).update!;
  assert.equal(view!.hand.length, 12);

  const refused = relay.makeMove(gameId, Seat.NORTH, { kind: { case: "bid", value: { level: 3 } } });
  const { answers, prompt: again } = (await next()).update!;
  assert.deepEqual([answers[0]!.requestId, answers[0]!.refusal!.reason, again], [refused, "BID_NOT_ALLOWED", prompt]);

  relay.drop(gameId, Seat.NORTH);
  relay.makeMove(gameId, Seat.NORTH, PASS, { expectedSeq: prompt!.seq });
  const alone = (await next()).update!;
  assert.deepEqual([alone.events, alone.answers[0]!.seq], [[], prompt!.seq + 1]);

  relay.subscribe(gameId, Seat.EAST, { after: prompt!.seq });
  await sleep(200); // Its first update is now on the way.
  relay.subscribe(gameId, Seat.EAST, { after: 2 });
  assert.equal((await next()).update!.events[0]!.seq, 3);

  assert.throws(() => relay.subscribe(gameId, Seat.EAST, { after: -1 }), TypeError);
  assert.throws(() => relay.makeMove(gameId, Seat.EAST, { kind: { case: "bid", value: { level: 0.5 } } }), /encode/);
  const waiting = updates.next();
  relay.close();
  assert.equal((await waiting).done, true);
});

test("closing the client ends its streams", async () => {
  const { game } = await sit();
  const other = new Referee(REFEREE_SERVER!);
  const updates = other.table(game.spectatorToken).watch();
  await updates.next();
  const next = updates.next();
  other.close();
  await assert.rejects(next, /closed/);
});
