/** Players for whom the table waits in vain. Who they are is the referee's word. */
import type { Seat, Table, View } from "bid-whist-client";
import type { Hosting } from "../memory";
import { referee } from "../server";
import { nameOf } from "./words";

/** Whether a bot may cover for this seat at any player's asking, and does not yet. */
export function isAbsent(view: View, seat: Seat): boolean {
  const listed = view.offline.includes(seat) || view.overdue.includes(seat);
  return listed && seat !== view.seat && !view.away.includes(seat);
}

export function absenceWords(view: View, seat: Seat): string {
  return `${nameOf(view, seat)} ${view.offline.includes(seat) ? "is offline" : "is not moving"}`;
}

export type Cover = (seat: Seat) => Promise<void>;

/** How this viewer has a bot cover. A seated host asks as a player, so that the seat goes back when its player returns. */
export function coverBy(table: Table, view: View, hosting?: Hosting): Cover | undefined {
  const asker = view.seat ? table : hosting && referee.table(hosting.hostToken);
  return asker && ((seat) => asker.setAway(true, seat));
}
