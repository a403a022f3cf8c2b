import { BadLog, Phase, Refused } from "bid-whist-client";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { SEAT_WORDS } from "../cards/names";
import { type Hosting, memory, noteVisit } from "../memory";
import { referee } from "../server";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Feed, type Feeding } from "./feed";
import { Game } from "./Game";
import { Lobby } from "./Lobby";
import { Lost } from "./Lost";
import { saveLog } from "./log";
import { letter, nameOf } from "./words";

/** The game of a seat's, the host's or a spectator's token. */
export function Table({ token }: { token: string }) {
  const table = useMemo(() => referee.table(memory.ticket(token).get() ?? token), [token]);
  const [{ frame, live, error }, setFeeding] = useState<Feeding>({});
  const feed = useRef<Feed>(null);
  useEffect(() => {
    const following = new Feed(table, setFeeding);
    feed.current = following;
    return () => following.close();
  }, [table]);

  const view = live?.view;
  const own = view && letter(view.seat);
  const company = view?.players
    .filter(({ bot, seat }) => !bot && seat !== view.seat)
    .map(({ seat }) => nameOf(view, seat));
  const role = own ? SEAT_WORDS[own] : token.startsWith("host_") ? "Hosting" : "Watching";
  const gone = view?.end || error instanceof Refused;
  const words =
    view && `${role}${company?.length ? `, with ${company.join(", ")}` : view.handNumber ? ", with bots" : ""}`;
  useLayoutEffect(() => {
    if (gone || words) noteVisit(token, gone ? undefined : words);
  }, [token, words, gone]);

  if (error)
    return (
      <Lost error={error}>
        {error instanceof BadLog && <Button onClick={() => saveLog(table, view?.gameId)}>Save the log</Button>}
      </Lost>
    );
  if (!frame || !live) return <Page title="Finding your table…" />;

  const stored = memory.hosting(frame.view.gameId).get();
  const hosting: Hosting | undefined = token.startsWith("host_")
    ? { invites: {}, ...stored, hostToken: token }
    : own && stored;
  if (frame.view.prompt?.phase === Phase.WAITING) return <Lobby view={frame.view} hosting={hosting} />;
  return <Game table={table} frame={frame} live={live} hosting={hosting} hurry={() => feed.current?.hurry()} />;
}
