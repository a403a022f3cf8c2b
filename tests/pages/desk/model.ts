/** The picker's model without its screens. It reads one call a line, and answers with what the screen would show. */

import { createInterface } from "node:readline";
import { SEATS } from "../../../clients/web/src/cards/names";
import * as notes from "../../../clients/web/src/desk/notebook";
import { nameOf } from "../../../clients/web/src/desk/players";
import { recordOf, settledBooks, settledRecord } from "../../../clients/web/src/desk/record";
import * as taps from "../../../clients/web/src/desk/taps";
import { acesOffered, lackOf, offerRecord } from "../../../clients/web/src/desk/terms";

const calls = {
  ...taps,
  begin: (_: notes.Notebook, start: object) => ({ ...notes.BLANK, ...start }),
  offered: (notebook: notes.Notebook, offer: object) => ({ ...notebook, offer }),
};

let stored = JSON.stringify(notes.BLANK); // as a reload would find it
for await (const line of createInterface({ input: process.stdin })) {
  const [call, ...inputs] = JSON.parse(line);
  stored = JSON.stringify(calls[call](JSON.parse(stored), ...inputs));
  const notebook: notes.Notebook = JSON.parse(stored);
  const isUnanswered = settledBooks(notebook).some(({ taken }) => taken === undefined);
  const screen = {
    offerRecord: offerRecord(notebook.rules),
    lack: lackOf(notebook),
    aces: acesOffered(notebook).map(({ rank }) => rank),
    names: Object.fromEntries(SEATS.map((seat) => [seat, nameOf(notebook, seat)])),
    record: recordOf(notebook),
    waitsFor: isUnanswered ? settledRecord(notebook) : "",
    leaders: notes.leadersOf(notebook),
    asked: notes.bookAsked(notebook) ?? null,
    slot: notes.slotOf(notebook) ?? null,
    maySkip: taps.maySkip(notebook),
    placed: notes.isPlaced(notebook),
    mayRule: notes.mayRule(notebook),
  };
  console.log(JSON.stringify(screen));
}
