// Any number of seats and spectators on one stream, over as many connections as it takes.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { Connection, Rpc, StreamOptions } from "./connection.js";
import { freshId } from "./crypto.js";
import { isTransient, Refused } from "./errors.js";
import { MoveSchema, Phase, Seat } from "./gen/referee/v1/game_pb.js";
import type * as pb from "./gen/referee/v1/referee_pb.js";
import { Outbox } from "./outbox.js";
import { absencesIn, type MoveInit } from "./table.js";

/** What is new since the last batch. Each update is for one viewer, and is safe to forward as it is. */
export type Relayed = Pick<pb.RelayResponse, "updates" | "finished">;

interface Viewer {
  gameId: string;
  seat: Seat;
}

interface Pending extends Viewer {
  failingSince?: number;
}

interface Subscription extends Pending {
  afterSeq: number;
  views: boolean;
  /** Of the last prompt that the caller was given. */
  given?: string;
  absences?: string;
}

interface PendingMove extends Pending {
  move: MoveInit;
  requestId: string;
  expectedSeq?: number;
}

type Outgoing = { drop?: Viewer; subscribe?: Subscription; move?: PendingMove; finishedGames?: boolean };

const MOST_IN_A_REQUEST = 256;
const MOST_ID_CHARS = 128;
const REPEAT_MILLIS = 250;
const FINISHED_KEPT = 100_000;

const nameOf = ({ gameId, seat }: Viewer) => `${seat}/${gameId}`;

/** Each viewer's events once and in order, and one answer for each move. It is connected while it is iterated. */
export class Relay implements AsyncIterable<Relayed> {
  private readonly subscriptions = new Map<string, Subscription>();
  /** By viewer, then by request id. */
  private readonly unanswered = new Map<string, Map<string, PendingMove>>();
  private readonly closing = new AbortController();
  private finished?: Set<string>;
  private outbox?: Outbox<Outgoing>;
  private reading = false;

  constructor(
    private readonly connection: Connection,
    private readonly operatorKey: string,
  ) {}

  /** A seat of a hosted game, or with no seat any game as a spectator sees it. Again, it moves the cursor. */
  subscribe(gameId: string, seat = Seat.UNSPECIFIED, { after = 0, views = false } = {}): void {
    const subscribe = { ...this.viewer(gameId, seat), afterSeq: entryNumber(after), views };
    this.subscriptions.set(nameOf(subscribe), subscribe);
    this.outbox?.send({ subscribe });
  }

  /** No more of its events come. Its moves under way are still answered. */
  drop(gameId: string, seat = Seat.UNSPECIFIED): void {
    this.forget(this.viewer(gameId, seat));
  }

  /** Returns the request id. The answer with that id, also a refusal, is in an update for this seat. */
  makeMove(gameId: string, seat: Seat, move: MoveInit, options: { requestId?: string; expectedSeq?: number } = {}) {
    const requestId = short(options.requestId || freshId());
    const expectedSeq = options.expectedSeq === undefined ? undefined : entryNumber(options.expectedSeq);
    // A copy, so that a move that cannot be encoded fails here.
    const copy = fromBinary(MoveSchema, toBinary(MoveSchema, create(MoveSchema, move)));
    const pending = { ...this.viewer(gameId, seat), move: copy, requestId, expectedSeq };
    const moves = this.unanswered.get(nameOf(pending)) ?? new Map<string, PendingMove>();
    if (moves.has(requestId)) throw new TypeError("A move of this seat is under way with that request id.");
    this.unanswered.set(nameOf(pending), moves.set(requestId, pending));
    this.outbox?.send({ move: pending });
    return requestId;
  }

  /** From now on, each ended game that is not acknowledged comes once. */
  followFinishedGames(): void {
    this.finished ??= new Set();
    this.outbox?.send({ finishedGames: true });
  }

  /** Ends the iteration. A move with no answer yet may or may not count. */
  close(): void {
    this.closing.abort();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Relayed> {
    if (this.reading) throw new Error("A relay has one reader at a time.");
    this.reading = true;
    try {
      const open = (rpc: Rpc, options: StreamOptions) => rpc.relay(this.resume(options.signal), options);
      for await (const response of this.connection.stream(this.operatorKey, open, this.closing.signal)) {
        const updates = response.updates.filter((update) => this.keepUnseen(update));
        const finished = response.finished.filter((game) => this.isNewlyFinished(game));
        if (updates.length > 0 || finished.length > 0) yield { updates, finished };
      }
    } finally {
      this.reading = false;
      this.outbox = undefined;
    }
  }

  private viewer(gameId: string, seat: Seat): Viewer {
    if (this.closing.signal.aborted) throw new Error("The relay is closed.");
    if (typeof seat !== "number" || !(seat in Seat)) throw new TypeError("A seat is one of Seat, such as Seat.NORTH.");
    return { gameId: short(gameId), seat };
  }

  private forget(drop: Viewer): void {
    this.subscriptions.delete(nameOf(drop));
    this.outbox?.send({ drop });
  }

  /** The requests of a new stream. A move that counted on the last one gets its first answer again. */
  private resume(signal: AbortSignal): AsyncIterable<MessageInitShape<typeof pb.RelayRequestSchema>> {
    const outbox = new Outbox<Outgoing>(signal);
    this.outbox = outbox;
    outbox.send({ finishedGames: this.finished !== undefined });
    for (const subscribe of this.subscriptions.values()) outbox.send({ subscribe });
    for (const moves of this.unanswered.values()) for (const move of moves.values()) outbox.send({ move });
    return this.requests(outbox);
  }

  private async *requests(outbox: Outbox<Outgoing>) {
    for await (const requests of outbox.batches(MOST_IN_A_REQUEST)) {
      yield {
        drop: requests.flatMap(({ drop }) => drop ?? []),
        // The server takes a request's drops first, so one that was dropped since must not follow.
        subscribe: requests.flatMap(({ subscribe }) => (subscribe && this.isCurrent(subscribe) ? subscribe : [])),
        moves: requests.flatMap(({ move }) => move ?? []),
        finishedGames: requests.some(({ finishedGames }) => finishedGames),
        heartbeatMillis: this.connection.heartbeatMillis,
      };
    }
  }

  private isCurrent(subscription: Subscription): boolean {
    return this.subscriptions.get(nameOf(subscription)) === subscription;
  }

  /** Takes out of the update what the caller has had already, and says whether anything is left. */
  private keepUnseen(addressed: pb.RelayUpdate): boolean {
    const { update, ended } = addressed;
    const name = nameOf(addressed);
    const subscribe = this.subscriptions.get(name);
    let unseen = false;
    if (update) {
      update.answers = update.answers.filter((answer) => this.settles(name, answer));
      unseen = this.advance(name, update) || update.answers.length > 0;
    }
    if (ended && (!subscribe || this.repeats(ended, subscribe, { subscribe }))) addressed.ended = undefined;
    if (addressed.ended || update?.prompt?.phase === Phase.OVER) this.subscriptions.delete(name);
    return unseen || addressed.ended !== undefined;
  }

  private settles(name: string, { requestId, refusal }: pb.Answer): boolean {
    const moves = this.unanswered.get(name);
    const move = moves?.get(requestId);
    if (!moves || !move || (refusal && this.repeats(refusal, move, { move }))) return false;
    moves.delete(requestId);
    if (moves.size === 0) this.unanswered.delete(name);
    return true;
  }

  /** Asks again after a transient refusal, until the retry time runs out. */
  private repeats({ message, reason, rule, code }: pb.Refusal, pending: Pending, request: Outgoing): boolean {
    pending.failingSince ??= performance.now();
    const spent = performance.now() - pending.failingSince > this.connection.patienceMillis;
    if (spent || !isTransient(new Refused(message, reason, rule, code))) return false;
    const { outbox } = this; // A later stream asks for it anyway.
    setTimeout(() => outbox?.send(request), REPEAT_MILLIS);
    return true;
  }

  private advance(name: string, update: pb.PlayResponse): boolean {
    const subscription = this.subscriptions.get(name);
    const { events, prompt, view } = update;
    const last = events.at(-1)?.seq ?? prompt?.seq;
    // After a drop or a change of cursor, updates from the old one may still come: too far ahead, or seen already.
    if (!subscription || !last || last < subscription.afterSeq || last - events.length > subscription.afterSeq) {
      Object.assign(update, { events: [], receipts: [], prompt: undefined, view: undefined });
      return false;
    }
    update.events = events.filter(({ seq }) => seq > subscription.afterSeq);
    update.receipts = update.receipts.filter(({ seq }) => seq > subscription.afterSeq);
    // Or the caller would move twice. The answer brings the prompt again.
    for (const each of this.unanswered.has(name) ? [prompt, view?.prompt] : []) {
      if (each) Object.assign(each, { legalMoves: [], optionalMoves: [], discard: undefined });
    }
    const { given, absences } = subscription;
    if (view) subscription.absences = absencesIn(view);
    if (prompt) {
      const { seq, deadline } = prompt;
      subscription.given = [seq, deadline?.seconds, deadline?.nanos, !view, this.unanswered.has(name)].join();
    }
    Object.assign(subscription, { afterSeq: last, failingSince: undefined });
    return update.events.length > 0 || subscription.given !== given || subscription.absences !== absences;
  }

  private isNewlyFinished({ gameId, created }: pb.GameSummary): boolean {
    const key = [gameId, created?.seconds, created?.nanos].join();
    if (!this.finished || this.finished.has(key)) return false;
    this.finished.add(key);
    if (this.finished.size > 2 * FINISHED_KEPT) this.finished = new Set([...this.finished].slice(-FINISHED_KEPT));
    return true;
  }
}

// One request that is too large, or cannot be encoded, would end the stream, and each new one.
function short(id: string): string {
  if (typeof id === "string" && id.length <= MOST_ID_CHARS) return id;
  throw new TypeError(`An id is text of at most ${MOST_ID_CHARS} characters.`);
}

function entryNumber(seq: number): number {
  if (Number.isInteger(seq) && seq >= 0 && seq < 2 ** 32) return seq;
  throw new TypeError(`${seq} is not the number of an entry.`);
}
