import type { Table } from "bid-whist-client";
import { isTableInvite } from "../credentials";
import type { Hosting } from "../memory";
import { Invitation } from "../start/Invitation";
import { Seats } from "../start/Seats";
import { useAction } from "../ui/hooks";
import { Page } from "../ui/Page";
import { Problem } from "../ui/Problem";
import type { Frame } from "./feed";
import { HostControls } from "./HostControls";
import { OwnLink } from "./OwnLink";
import { GamesWon } from "./Rematch";
import { Terms } from "./Terms";
import { count } from "./words";

/** The table before the first deal. */
export function Lobby({ table, frame: { view, events }, hosting }: { table: Table; frame: Frame; hosting?: Hosting }) {
  const { run, error } = useAction();
  const rematch = events.some(({ kind }) => kind.case === "gameCreated" && kind.value.rematchOf);
  const link = hosting?.tableInvite || [table.ticket?.invite ?? ""].find(isTableInvite);
  return (
    <Page title={`Waiting for ${count(4 - view.players.length, "more player")}`}>
      <p role="status">
        {rematch
          ? "This is the rematch. The cards are dealt when everybody has accepted."
          : "The cards are dealt when all four have sat down."}
      </p>
      <GamesWon view={view} />
      {link && (
        <section class="panel stack" aria-label="Invite the others">
          <div>
            <h2>Invite the others</h2>
            <p class="muted">Send everybody this one link, or let them scan it. Each picks a free seat.</p>
          </div>
          <Invitation credential={link} whose="the table" />
        </section>
      )}
      <Seats table={table} view={view} hosting={hosting} rematch={rematch} />
      <details class="panel">
        <summary>The rules of this table</summary>
        <Terms view={view} />
      </details>
      <details class="panel">
        <summary>Use another device</summary>
        <OwnLink table={table} view={view} hosting={hosting} />
      </details>
      {hosting && (
        <section class="panel stack">
          <h2>If somebody does not come</h2>
          <HostControls view={view} hosting={hosting} act={run} />
          <Problem error={error} />
        </section>
      )}
    </Page>
  );
}
