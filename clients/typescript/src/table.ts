// One game, as one caller sees it.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { type Bytes, joinBytes } from "#platform";
import { AUDIT_MILLIS, type Connection, type Rpc, type StreamOptions } from "./connection.js";
import { freshId, randomBytes, toHex } from "./crypto.js";
import { Refused } from "./errors.js";
import type { GameEnded, Receipt } from "./gen/referee/v1/events_pb.js";
import { type MoveSchema, Phase, type Seat, type Team } from "./gen/referee/v1/game_pb.js";
import type * as pb from "./gen/referee/v1/referee_pb.js";
import type { View } from "./gen/referee/v1/view_pb.js";
import { BadLog } from "./log/read.js";
import { isSigned } from "./log/seal.js";
import { Outbox } from "./outbox.js";
import { DealCheck, joiningOf, type Ticket } from "./deal-check.js";

export type MoveInit = MessageInitShape<typeof MoveSchema>;
export type Chooser = (view: View) => MoveInit | Promise<MoveInit>;
/** New events and, once the stream has caught up, the prompt and the view after them. */
export type Update = Pick<pb.WatchGameResponse, "events" | "receipts" | "prompt" | "view">;

type Start = MessageInitShape<typeof pb.WatchGameRequestSchema>;

/** The one part of a view that changes with no event. */
export const absencesIn = (view?: View) => `${view?.offline ?? ""}/${view?.overdue ?? ""}`;

const isNews = ({ events, view }: Update, before?: View) =>
  events.length > 0 || absencesIn(view ?? before) !== absencesIn(before);

export class Table {
  /** The last event handed out. A stream starts after it; read one stream of a Table at a time. */
  cursor = 0;
  /** The latest signed receipt. Keep it: an export must agree with it. */
  receipt?: Receipt;
  /** Set it before you watch, and every event and view comes with the referee's `words`. */
  words = false;
  private lastChecked = 0;

  constructor(
    private readonly connection: Connection,
    /** Keep it, to come back to the seat. */
    readonly token: string,
    private readonly target: { gameId?: string; seat?: Seat } = {},
    private dealCheck?: DealCheck,
    /** Set after a join. Keep it, to come back to the seat with all the checks. */
    readonly ticket?: Ticket,
  ) {}

  /** The hands whose shuffle has been repeated from their secret, and found true. */
  get handsChecked(): number {
    return this.dealCheck?.handsChecked ?? 0;
  }

  /** Whether this player's own entropy is known to go into the shuffles. */
  get entropyCounted(): boolean {
    return this.dealCheck?.entropyCounted ?? false;
  }

  async view(atSeq?: number): Promise<View> {
    const request = { ...this.target, atSeq, words: this.words };
    return (await this.connection.call(this.token, (rpc, options) => rpc.getGame(request, options))).view!;
  }

  /** Makes the move once, however often it has to be sent. `expectedSeq` is the `seq` of the prompt that it answers. */
  move(move: MoveInit, expectedSeq?: number, requestId: string = freshId()): Promise<pb.MakeMoveResponse> {
    const request = { ...this.target, move, expectedSeq, requestId };
    return this.connection.call(this.token, (rpc, options) => rpc.makeMove(request, options));
  }

  /** What the server's bot would do in this seat, which must be on turn, and why. */
  hint(): Promise<pb.GetHintResponse> {
    return this.connection.call(this.token, (rpc, options) => rpc.getHint(this.target, options));
  }

  /** Has a bot cover for the seat, or takes it back. Name the `seat` as the host, or to cover for another player. */
  async setAway(away = true, seat = this.target.seat): Promise<void> {
    const request = { gameId: this.target.gameId, seat, away, requestId: freshId() };
    await this.connection.call(this.token, (rpc, options) => rpc.setAway(request, options));
  }

  /** For the host: the game ends with the hand in play. */
  async callLastHand(): Promise<void> {
    const request = { gameId: this.target.gameId, requestId: freshId() };
    await this.connection.call(this.token, (rpc, options) => rpc.callLastHand(request, options));
  }

  /** For the host: the game ends now, with no winner. */
  async abandon(): Promise<void> {
    const request = { gameId: this.target.gameId, requestId: freshId() };
    await this.connection.call(this.token, (rpc, options) => rpc.abandonGame(request, options));
  }

  /** For the host: `team` loses the game, also before the deal. */
  async forfeit(team: Team): Promise<void> {
    const request = { gameId: this.target.gameId, team, requestId: freshId() };
    await this.connection.call(this.token, (rpc, options) => rpc.forfeitGame(request, options));
  }

  /** Takes the same seat in the next game, with fresh entropy. A repeat gives the same game and token. */
  async rematch(): Promise<Table> {
    const ask = (step: { openOnly: true } | { entropy: Uint8Array }) =>
      this.connection.call(this.token, (rpc, options) => rpc.rematch({ ...this.target, ...step }, options));
    // The server must commit to its deals before it learns the entropy.
    const { firstHash } = await ask({ openOnly: true });
    const entropy = randomBytes(32);
    const { token, entropyCounted } = await ask({ entropy });
    const ticket = { token, invite: "", firstHash, entropy: entropyCounted ? toHex(entropy) : "" };
    return new Table(this.connection, token, {}, new DealCheck(joiningOf(ticket)), ticket);
  }

  /** Who has accepted the rematch. The host and spectators also get their token for the next game. */
  rematchProgress(): Promise<pb.GetRematchResponse> {
    return this.connection.call(this.token, (rpc, options) => rpc.getRematch({ gameId: this.target.gameId }, options));
  }

  /** The server's audit of its own log. */
  async audit(
    extras: { solve?: boolean; replay?: boolean; page?: boolean } = {},
    stop?: AbortSignal,
  ): Promise<pb.AuditReport> {
    const request = { ...extras, gameId: this.target.gameId };
    const ask = (rpc: Rpc, options: StreamOptions) => rpc.auditGame(request, { ...options, timeoutMs: AUDIT_MILLIS });
    return (await this.connection.call(this.token, ask, stop)).report!;
  }

  /** The sealed log, through the last finished hand. */
  exportLog(): Promise<Bytes> {
    const request = { gameId: this.target.gameId };
    return this.connection.call(this.token, async (rpc, { headers, timeoutMs, signal }) => {
      // A log can be megabytes, so the deadline is on each piece and not on the whole.
      const cancel = new AbortController();
      signal.addEventListener("abort", () => cancel.abort(signal.reason));
      const stalled = () => cancel.abort(new ConnectError("the log stalled", Code.DeadlineExceeded));
      let watchdog = setTimeout(stalled, timeoutMs);
      const chunks = [];
      try {
        for await (const { chunk } of rpc.exportLog(request, { headers, signal: cancel.signal })) {
          chunks.push(chunk);
          clearTimeout(watchdog);
          watchdog = setTimeout(stalled, timeoutMs);
        }
      } finally {
        clearTimeout(watchdog);
      }
      return joinBytes(chunks);
    });
  }

  /** Every event after the cursor, once and in order, across any disconnect, until the game ends or `stop` aborts. */
  async *watch(stop?: AbortSignal): AsyncGenerator<Update> {
    let last: string | undefined;
    let absences = "";
    for await (const update of this.follow((rpc, start, options) => rpc.watchGame(start, options), stop)) {
      // A heartbeat is an update only if an outage has moved the deadline. It has no view.
      if (update.view) absences = absencesIn(update.view);
      const state = [update.prompt?.deadline?.seconds, update.prompt?.deadline?.nanos, absences].join();
      if (update.events.length > 0 || state !== last) yield update;
      last = state;
    }
  }

  /**
   * Plays the seat to the end of the game, asking `choose` once for each turn.
   * An illegal move throws Refused; call `play` again to go on.
   */
  async play(choose: Chooser, onUpdate: (update: Update) => unknown = () => {}): Promise<GameEnded> {
    const { duplex } = this.connection.node;
    const view = await (duplex ? this.playOnStream(choose, onUpdate) : this.playByCalls(choose, onUpdate));
    return (view?.end ? view : await this.view()).end!;
  }

  /** `WatchGame` and `MakeMove`, since fetch cannot stream requests. */
  private async playByCalls(choose: Chooser, onUpdate: (update: Update) => unknown): Promise<View | undefined> {
    let view: View | undefined;
    let answered = 0;
    for await (const update of this.watch()) {
      if (isNews(update, view)) await onUpdate(update);
      view = update.view ?? view;
      if (!this.isDue(view, answered)) continue;
      answered = this.cursor;
      const move = await choose(view);
      try {
        answered = (await this.move(move, answered)).events.at(-1)!.seq - 1;
      } catch (error) {
        if (!(error instanceof Refused) || (error.reason !== "STALE_SEQ" && !(await this.view()).end)) throw error;
      }
    }
    return view;
  }

  private async playOnStream(choose: Chooser, onUpdate: (update: Update) => unknown): Promise<View | undefined> {
    let outbox!: Outbox<MessageInitShape<typeof pb.PlayRequestSchema>>;
    let pending: MessageInitShape<typeof pb.MakeMoveRequestSchema> | undefined;
    let outage = this.connection.outage();
    let view: View | undefined;
    let answered = 0;
    const send = () => pending && outbox.send({ kind: { case: "move", value: pending } });

    const updates = this.follow((rpc, start, options) => {
      outbox = new Outbox(options.signal);
      outbox.send({ kind: { case: "start", value: start } });
      // The last stream may have died before or after the move counted. Its request id makes either safe.
      send();
      return rpc.play(outbox, options);
    });
    for await (const update of updates) {
      if (isNews(update, view)) await onUpdate(update);
      view = update.view ?? view;
      const answer = update.answers.find(({ requestId }) => requestId === pending?.requestId);
      if (answer?.refusal && answer.refusal.reason !== "STALE_SEQ" && !view?.end) {
        const { message, reason, rule, code } = answer.refusal;
        await outage(new Refused(message, reason, rule, code));
        send();
      } else if (answer) {
        pending = undefined;
        outage = this.connection.outage();
      }
      if (!pending && this.isDue(view, answered)) {
        answered = this.cursor;
        pending = { move: await choose(view), expectedSeq: answered, requestId: freshId() };
        send();
      }
    }
    return view;
  }

  private isDue(view: View | undefined, answered: number): view is View {
    const prompt = view?.prompt;
    return prompt?.seq === this.cursor && prompt.seq > answered && (prompt.legalMoves.length > 0 || !!prompt.discard);
  }

  private async *follow<T extends Update>(
    open: (rpc: Rpc, start: Start, options: StreamOptions) => AsyncIterable<T>,
    stop?: AbortSignal,
  ): AsyncGenerator<T> {
    // The checks need every event once, so they end if the caller sets the cursor.
    if (this.cursor !== this.lastChecked) this.dealCheck = undefined;
    const { heartbeatMillis } = this.connection;
    const start = { ...this.target, views: true, words: this.words, heartbeatMillis };
    const resume = (rpc: Rpc, options: StreamOptions) => open(rpc, { ...start, afterSeq: this.cursor }, options);
    for await (const update of this.connection.stream(this.token, resume, stop)) {
      this.take(update);
      yield update;
      // A cursor that is at the end already gets the phase alone.
      if (update.events.at(-1)?.kind.case === "gameEnded" || update.prompt?.phase === Phase.OVER) return;
    }
  }

  private take({ events, receipts, prompt }: Update): void {
    for (const event of events) {
      if (event.seq !== this.cursor + 1)
        throw new BadLog("LOG-1", `entry ${event.seq}`, `it came after ${this.cursor}`);
      this.dealCheck?.see(event);
      this.cursor = this.lastChecked = event.seq;
    }
    if (prompt) this.dealCheck?.caughtUp();
    for (const receipt of receipts) {
      const { gameId, seq, hash, key, signature } = receipt;
      const seen = events.some((event) => event.seq === seq && event.hash === hash);
      if (!seen || !isSigned("receipt", { game_id: gameId, seq, hash, key, signature })) {
        throw new BadLog("LOG-4", `the receipt for entry ${seq}`, "it is no signature of that entry");
      }
      this.receipt = receipt;
    }
  }
}
