// A player with short deadlines, for tests/clients to put behind a faulty proxy. It prints what it saw and did.

import { choose, Referee } from "../src/index.js";

const [invite, address] = process.argv.slice(2);
const referee = new Referee(address!, { deadlineMillis: 500, heartbeatMillis: 100 });
const table = await referee.join(invite!);
const seen: number[] = [];
let choices = 0;
await table.play(
  (view) => {
    choices += 1;
    return choose(view);
  },
  ({ events }) => seen.push(...events.map(({ seq }) => seq)),
);
console.log(JSON.stringify({ seen, choices, log: String(await table.exportLog()) }));
referee.close();
