/** The table in another site's frame: what it tells that site, and its screens in place of the start page. */
import { Team, type View } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { framed, tellHost } from "../frame";
import { LEFT, lastTable } from "../links";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Page } from "../ui/Page";
import { letter, share } from "./words";

export function useHostNews(view: View | undefined): void {
  const seat = view && letter(view.seat);
  const onTurn = !!view && view.prompt?.turn === view.seat && !view.away.includes(view.seat);
  const state = view && (view.end ? "ended" : seat && (onTurn ? "turn" : "waiting"));
  useEffect(() => {
    if (!view || !state) return;
    const { gameId, end, score } = view;
    if (state !== "ended") return tellHost({ type: state, gameId, seat: seat ?? "" });
    const winner = end?.winner ? Team[end.winner] : null;
    tellHost({ type: state, gameId, seat, winner, score: { NS: share(score, Team.NS), EW: share(score, Team.EW) } });
  }, [state]);
}

/** A link to the start page, with these words. A frame has no start page, so there it leaves the table. */
export function Exit({ primary, children }: { primary?: boolean; children: ComponentChildren }) {
  const look = classes("button exit", primary && "primary");
  if (!framed)
    return (
      <a class={look} href="./#">
        {children}
      </a>
    );
  const leave = () => {
    location.replace(`#${LEFT}`);
    tellHost({ type: "left" });
  };
  return (
    <button type="button" class={look} onClick={leave}>
      Leave the table
    </button>
  );
}

/** It stays on show if the site does not take the frame away. */
export function Left() {
  const table = lastTable();
  if (!table) return <NoTable />;
  return (
    <Page title="You have left the table">
      <div class="row">
        <Button kind="primary" onClick={() => location.replace(`#${table}`)}>
          Back to the table
        </Button>
      </div>
    </Page>
  );
}

export function NoTable() {
  useEffect(() => tellHost({ type: "no-table" }), []);
  return (
    <Page title="No table is open here">
      <p>To get back to your game, open it again from this site.</p>
    </Page>
  );
}
