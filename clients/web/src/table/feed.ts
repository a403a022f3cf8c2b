/** Follows a game, and shows it move by move at a pace that people can follow. */
import { type Event, Phase, type Table, type Trick, type View } from "bid-whist-client";
import { memory } from "../memory";

/** What is on the screen. It may be a few moves behind the game. */
export interface Frame {
  view: View;
  /** This hand's, up to the view. */
  events: Event[];
  /** Those since the frame before. */
  fresh: Event[];
  /** A finished trick that still lies on the table. */
  taken?: Trick;
}

export interface Feeding {
  frame?: Frame;
  /** The newest view, and how far the server's clock is ahead of this one. */
  live?: { view: View; skew: number };
  error?: unknown;
}

type Kind = Event["kind"]["case"];

/** Each of these starts a frame. */
const MOVES = new Set<Kind>(["dealt", "bidMade", "declared", "discarded", "cardPlayed", "claimed", "conceded"]);
/** For how many milliseconds a frame with such an event stays, at least. */
const STAYS: Partial<Record<NonNullable<Kind>, number>> = {
  dealt: 600,
  bidMade: 500,
  auctionWon: 900,
  declared: 1200,
  discarded: 400,
  kittySported: 3000,
  jokerSetAside: 1500,
  cardPlayed: 400,
};
export const TRICK_STAYS = 1500;
const RESULT_STAYS = 5000;
/** Further behind than this, as after a phone's sleep, the table jumps to the present. */
const MOST_BEHIND = 10;
const HIDDEN_POLL_MILLIS = 2000;
/** The most of a timed pause that the hand's last trick may take up. */
const SHARE_OF_A_PAUSE = 0.1;

export const seqOf = (view: View) => view.prompt?.seq ?? 0;

/** Whether the viewer's own clock is running, for a move or for the next deal. */
function isOnTheClock({ prompt, away, seat }: View): boolean {
  return !!prompt?.deadline && (prompt.legalMoves.length > 0 || !!prompt.discard) && !away.includes(seat);
}

/** The viewer can lead while a finished trick lies on the table, but cannot call for the next deal. */
function mostForATrick(view: View): number {
  if (!isOnTheClock(view) || view.prompt?.turn) return Number.POSITIVE_INFINITY;
  return (millis(view.prompt?.deadline) - millis(view.serverTime)) * SHARE_OF_A_PAUSE;
}

export class Feed {
  private state: Feeding = {};
  private readonly events: Event[] = [];
  /** Those that came with the stream and are not shown yet, by entry. */
  private readonly views = new Map<number, View>();
  private readonly closing = new AbortController();
  private watching = new AbortController();
  private showing = false;
  private wake = () => {};

  constructor(
    private readonly table: Table,
    private readonly onChange: (state: Feeding) => void,
  ) {
    // A browser has only six connections to a server, so a tab that nobody looks at looks in now and then instead.
    const reopen = () => this.watching.abort();
    document.addEventListener("visibilitychange", reopen, { signal: this.closing.signal });
    this.closing.signal.addEventListener("abort", reopen);
    this.follow().catch((error) => this.change({ error }));
  }

  /** Ends the wait on the present frame. */
  hurry(): void {
    this.wake();
  }

  close(): void {
    this.closing.abort();
  }

  private change(changes: Feeding): void {
    this.state = { ...this.state, ...changes };
    if (!this.closing.signal.aborted) this.onChange(this.state);
  }

  private async follow(): Promise<void> {
    while (!this.closing.signal.aborted && !this.state.live?.view.end) {
      this.watching = new AbortController();
      const { signal } = this.watching;
      for await (const { events, prompt, view } of this.table.watch(signal)) {
        this.events.push(...events);
        const { live } = this.state;
        if (view) this.take(view);
        else if (prompt && live) this.change({ live: { ...live, view: { ...live.view, prompt } } });
        if (prompt && document.hidden) break;
      }
      if (signal.aborted) continue;
      do await this.doze(signal);
      while (!signal.aborted && (await this.isCovered()));
    }
  }

  private doze(signal: AbortSignal): Promise<unknown> {
    return new Promise((done) => {
      setTimeout(done, HIDDEN_POLL_MILLIS);
      signal.addEventListener("abort", done);
    });
  }

  /** A stream would take the seat back from the bot, which a tab that nobody looks at must not do. */
  private async isCovered(): Promise<boolean> {
    const { seat, end } = this.state.live?.view ?? {};
    if (!seat || end) return false;
    const view = await this.table.view();
    return !view.end && view.away.includes(seat) && view.offline.includes(seat);
  }

  /** Whether the screen is behind while the viewer's clock runs. Then nothing may wait. */
  private get isLate(): boolean {
    const { live, frame } = this.state;
    return !!live && !!frame && isOnTheClock(live.view) && seqOf(frame.view) < seqOf(live.view);
  }

  private take(view: View): void {
    this.views.set(seqOf(view), view);
    this.change({ live: { view, skew: millis(view.serverTime) - Date.now() } });
    if (this.isLate) this.wake();
    if (this.showing) return;
    this.showing = true;
    this.show().catch((error) => this.change({ error }));
  }

  private async show(): Promise<void> {
    while (this.views.size > 0 && !this.closing.signal.aborted) {
      const newest = Math.max(...this.views.keys());
      const shown = this.state.frame ? seqOf(this.state.frame.view) : 0;
      const moves = this.events.slice(shown, newest).filter(({ kind }) => MOVES.has(kind.case));
      const pace = shown === 0 || document.hidden || moves.length > MOST_BEHIND ? 0 : memory.pace.get();
      const stop = pace && !this.isLate && moves[1] ? moves[1].seq - 1 : newest;
      const view = this.views.get(stop) ?? (await this.table.view(stop));
      for (const seq of this.views.keys()) if (seq <= stop) this.views.delete(seq);

      const sofar = this.events.slice(0, stop);
      const events = sofar.slice(
        Math.max(
          0,
          sofar.findLastIndex(({ kind }) => kind.case === "dealt"),
        ),
      );
      const fresh = shown ? events.filter(({ seq }) => seq > shown) : [];
      const has = (wanted: Kind) => fresh.some(({ kind }) => kind.case === wanted);
      if (pace && has("trickWon") && view.trick.length === 0) {
        this.change({ frame: { view, events, fresh, taken: view.tricks.at(-1) } });
        await this.rest(Math.min(pace * TRICK_STAYS, mostForATrick(view)));
      }
      this.change({ frame: { view, events, fresh } });
      const dealsAtOnce = view.prompt?.phase === Phase.BETWEEN_HANDS && !view.pause;
      await this.rest(
        pace *
          Math.max(dealsAtOnce ? RESULT_STAYS : 0, ...fresh.map(({ kind }) => (kind.case && STAYS[kind.case]) || 0)),
      );
    }
    this.showing = false;
  }

  private async rest(time: number): Promise<void> {
    if (time <= 0 || this.isLate) return;
    await new Promise<void>((done) => {
      this.wake = done;
      setTimeout(done, time);
    });
  }
}

export function millis(time: { seconds: bigint; nanos: number } | undefined): number {
  return time ? Number(time.seconds) * 1000 + time.nanos / 1e6 : 0;
}
