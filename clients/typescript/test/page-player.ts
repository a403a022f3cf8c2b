// A page's player, for tests/clients to bundle and drive. It keeps its seat over a reload.

import { choose, Referee, type RefereeOptions, Seat, type Table, verifyLog } from "../src/index.js";

declare const location: { origin: string };
declare const localStorage: Record<string, string>;

export const state = { turns: 0, seen: [] as number[], connection: [] as boolean[] };

async function sit(referee: Referee): Promise<Table> {
  if (localStorage.ticket) return referee.table(JSON.parse(localStorage.ticket));
  const game = await referee.createGame({ bots: [Seat.EAST, Seat.SOUTH, Seat.WEST], options: { max_hands: "1" } });
  const table = await referee.join(game.invites[0]?.code ?? "");
  localStorage.ticket = JSON.stringify(table.ticket);
  return table;
}

/** Lets the turn at which `play` is waiting go on. */
export let goOn = () => {};

/** Plays to the end, but waits at its turn number `waitAt`. */
export async function play(options: RefereeOptions, waitAt?: number) {
  const onConnection = (connected: boolean) => state.connection.push(connected);
  const referee = new Referee(location.origin, { ...options, onConnection });
  const table = await sit(referee);
  await table.play(
    async (view) => {
      if (++state.turns === waitAt) {
        await new Promise<void>((resolve) => {
          goOn = resolve;
        });
      }
      return choose(view);
    },
    ({ events }) => state.seen.push(...events.map(({ seq }) => seq)),
  );
  const { publicKeys } = await referee.serverInfo();
  const log = verifyLog(await table.exportLog(), { publicKeys, receipts: table.receipt && [table.receipt] });
  return { ...state, log, handsChecked: table.handsChecked, entropyCounted: table.entropyCounted };
}
