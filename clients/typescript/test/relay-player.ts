// The twin of tests/clients/relay_player.py, with the same arguments and the same journal.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { type MoveInit, Phase, type Prompt, Referee } from "../src/index.js";

const SEATS = "-NESW";
const [server = "", gamesFile = "", journal = ""] = process.argv.slice(2);
const write = (...words: unknown[]) => appendFileSync(journal, `${words.join(" ")}\n`);

const games = readFileSync(gamesFile, "utf8").trim().split(/\s+/);
const unfinished = new Set(games);
const cursors = new Map(games.flatMap((game) => [..."NESW"].map((seat) => [`${game} ${seat}`, 0])));
for (const line of readFileSync(journal, "utf8").split("\n")) {
  const [what, game = "", seat, seq] = line.split(" ");
  if (what === "event") cursors.set(`${game} ${seat}`, Number(seq));
  if (what === "finished") unfinished.delete(game);
}

function first({ legalMoves, discard }: Prompt): MoveInit | undefined {
  if (!discard) return legalMoves[0];
  return { kind: { case: "discard", value: { cards: discard.cards.slice(0, discard.count) } } };
}

const referee = new Referee(server, { operatorKey: process.env.REFEREE_OPERATOR_KEY });
const relay = referee.relay();
relay.followFinishedGames();
for (const [viewer, after] of cursors) {
  const [game = "", seat = ""] = viewer.split(" ");
  relay.subscribe(game, SEATS.indexOf(seat), { after });
}

let unanswered = 0;
for await (const { updates, finished } of relay) {
  for (const { gameId, seat, update, ended } of updates) {
    assert.ok(update && !ended, ended?.message);
    const viewer = `${gameId} ${SEATS[seat]}`;
    for (const { seq, hash } of update.events) write("event", viewer, seq, hash);
    for (const { requestId, refusal } of update.answers)
      write("answer", viewer, requestId, refusal?.reason ?? "accepted");
    unanswered -= update.answers.length;
    const move = update.prompt && first(update.prompt);
    if (move) {
      write("move", viewer, update.prompt?.seq);
      relay.makeMove(gameId, seat, move, { requestId: String(update.prompt?.seq) });
      unanswered += 1;
    }
    if (update.prompt?.phase === Phase.OVER) assert.ok(cursors.delete(viewer));
  }
  for (const { gameId } of finished) {
    write("finished", gameId);
    unfinished.delete(gameId);
    await referee.acknowledgeGame(gameId);
  }
  if (cursors.size + unfinished.size + unanswered === 0) break;
}
referee.close();
