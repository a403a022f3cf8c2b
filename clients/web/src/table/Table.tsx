import { BadLog, Phase } from "bid-whist-client";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { tokensIn } from "../credentials";
import { type Hosting, memory } from "../memory";
import { referee } from "../server";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Feed, type Feeding } from "./feed";
import { useHostNews } from "./framed";
import { Game } from "./Game";
import { Lobby } from "./Lobby";
import { Lost } from "./Lost";
import { saveLog } from "./log";
import { useVisit } from "./visit";

/** The game of a seat, the host or a spectator. */
export function Table({ credential }: { credential: string }) {
  const { token, hostToken } = tokensIn(credential);
  const table = useMemo(() => {
    const opened = referee.table(memory.ticket(token).get() ?? token);
    opened.words = true;
    return opened;
  }, [token]);
  const [{ frame, live, error }, setFeeding] = useState<Feeding>({});
  const feed = useRef<Feed>(null);
  useEffect(() => {
    const following = new Feed(table, setFeeding);
    feed.current = following;
    return () => following.close();
  }, [table]);
  useVisit(credential, live?.view, error);
  useHostNews(frame?.view);

  if (error)
    return (
      <Lost error={error}>
        {error instanceof BadLog && <Button onClick={() => saveLog(table, live?.view.gameId)}>Save the log</Button>}
      </Lost>
    );
  if (!frame || !live) return <Page title="Finding your table…" />;

  const { gameId, seat, prompt } = frame.view;
  const stored = memory.hosting(gameId).get();
  const hosting: Hosting | undefined = hostToken ? { invites: {}, ...stored, hostToken } : seat ? stored : undefined;
  if (prompt?.phase === Phase.WAITING) return <Lobby table={table} frame={frame} hosting={hosting} />;
  return <Game table={table} frame={frame} live={live} hosting={hosting} hurry={() => feed.current?.hurry()} />;
}
