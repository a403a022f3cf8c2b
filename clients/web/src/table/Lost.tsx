import { BadLog, Refused } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { reload } from "../links";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { Exit } from "./framed";

/** The buttons of a page that leads to no table. */
export function WayOut({ children }: { children?: ComponentChildren }) {
  return (
    <div class="row">
      {children}
      <Exit primary>Go to the start</Exit>
    </div>
  );
}

/** Why a link opens no table, or why the table has stopped. */
export function Lost({ error, children }: { error: unknown; children?: ComponentChildren }) {
  const cheated = error instanceof BadLog;
  return (
    <Page title={cheated ? "This game fails its check" : "This link opens no table"}>
      {cheated && (
        <p>
          The server has not kept its word about the shuffle or the log, so the page has stopped. Save the log, and show
          it to whoever runs the game.
        </p>
      )}
      <Problem error={error} />
      {error instanceof Refused && error.reason === "BAD_TOKEN" && (
        <p>If the link was cut short, copy all of it. Otherwise ask the host for a new one.</p>
      )}
      <WayOut>
        {children}
        <Button onClick={reload}>Try again</Button>
      </WayOut>
    </Page>
  );
}

/** For a table's address, in a browser that has not been at that table. */
export function Elsewhere() {
  return (
    <Page title="This address is not a link to the table">
      <p>
        It was copied from an address bar, and works only in the browser that it came from. To play or watch, ask the
        host for a link. To move your own seat here, open the table's menu there, and choose <em>Use another device</em>
        .
      </p>
      <WayOut />
    </Page>
  );
}
