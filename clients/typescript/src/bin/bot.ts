// Plays one seat to the end of the game. Exits with 0 when the game ends, whoever wins.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { choose, Ending, Referee, type Tally, Team, type Update } from "../index.js";
import { fail, printable } from "./terminal.js";

const USAGE = "usage: bot.js INVITE|TOKEN [--server HOST:PORT] [--tls] [--ca FILE] [--name NAME] [--delay SECONDS]";

const totals = (score?: Tally) => `NS ${score?.ns ?? 0}, EW ${score?.ew ?? 0}`;

function report({ events }: Update): void {
  for (const { kind } of events) {
    if (kind.case === "handScored") console.log(`Hand ${kind.value.hand}: ${totals(kind.value.score)}`);
  }
}

try {
  const { values, positionals } = parseArgs({
    options: {
      server: { type: "string", default: process.env.REFEREE_SERVER ?? "localhost:50051" },
      tls: { type: "boolean" },
      ca: { type: "string" },
      name: { type: "string", default: "TypeScript bot" },
      delay: { type: "string", default: "0" },
      help: { type: "boolean" },
    },
    allowPositionals: true,
  });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const credential = positionals[0]?.trim();
  const delay = Number(values.delay);
  if (!credential || positionals.length > 1 || !(delay >= 0)) throw new Error(USAGE);

  const referee = new Referee(values.server, { tls: values.tls, ca: values.ca && readFileSync(values.ca) });
  const invited = credential.startsWith("invite_");
  if (!invited && !credential.startsWith("seat_")) throw new Error("A bot needs an invite or a seat's token.");
  const table = invited ? await referee.join(credential, { name: values.name }) : referee.table(credential);
  if (invited) console.log(`Seated. To come back, use the token ${printable(table.token)}`);

  const end = await table.play((view) => sleep(1000 * delay, choose(view)), report);
  console.log(
    `Game over (${Ending[end.reason] ?? "UNKNOWN"}): ${totals(end.score)}. Winner: ${end.winner ? Team[end.winner] : "none"}`,
  );
  console.log(printable(`Receipt: ${table.receipt?.seq}:${table.receipt?.hash}`));
  referee.close();
} catch (error) {
  fail(error, 1);
}
