import type { View } from "bid-whist-client";
import type { Hosting } from "../memory";
import { Seats } from "../start/Seats";
import { Page } from "../ui/Page";
import { Terms } from "./Terms";
import { count } from "./words";

/** The table before the first deal. */
export function Lobby({ view, hosting }: { view: View; hosting?: Hosting }) {
  return (
    <Page title={`Waiting for ${count(4 - view.players.length, "more player")}`}>
      <p role="status">
        {hosting && "Send each player the link for their seat, or let them scan its code. "}
        The cards are dealt when all four have sat down.
      </p>
      <Seats view={view} hosting={hosting} />
      <details class="panel">
        <summary>The rules of this table</summary>
        <Terms view={view} />
      </details>
    </Page>
  );
}
