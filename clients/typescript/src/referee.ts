// The way in: a referee, and the tables that its invites and tokens open.

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { CallOptions } from "@connectrpc/connect";
import { AUDIT_MILLIS, Connection, type ConnectionOptions, type Rpc } from "./connection.js";
import { freshId, randomBytes, toHex } from "./crypto.js";
import type { Seat } from "./gen/referee/v1/game_pb.js";
import type * as pb from "./gen/referee/v1/referee_pb.js";
import { Relay } from "./relay.js";
import { Table } from "./table.js";
import { joiningOf, type Ticket, DealCheck } from "./deal-check.js";

/** A player may have thousands of games. */
const FORGET_MILLIS = 600_000;

export interface RefereeOptions extends ConnectionOptions {
  /** Needed for hosted games and listing, and to create games on a server that is not open. */
  operatorKey?: string;
}

export interface JoinOptions {
  name?: string;
  playerId?: string;
  /** With a table invite: the seat to take, in place of the first that is free. */
  seat?: Seat;
  /** Both are fresh and random unless given. To survive a crash while joining, store your own before the call. */
  requestId?: string;
  entropy?: Uint8Array;
}

export class Referee {
  private readonly connection: Connection;
  private readonly operatorKey: string;

  /** `address` is HOST:PORT for gRPC in Node, or several nodes between commas, or the URL of the server's `--web` address. */
  constructor(address: string, options: RefereeOptions = {}) {
    this.connection = new Connection(address, options);
    this.operatorKey = options.operatorKey ?? "";
  }

  /** Any call of the service, with a deadline, and retries until `stop`. Set a command's `requestId` outside `attempt`. */
  call<T>(
    attempt: (rpc: Rpc, options: CallOptions) => Promise<T>,
    credential = this.operatorKey,
    stop?: AbortSignal,
  ): Promise<T> {
    return this.connection.call(credential, attempt, stop);
  }

  /** Ends the calls under way, which reject with an `AbortError`. A command may still have counted. Streams go on. */
  cancelCalls(): void {
    this.connection.cancelCalls();
  }

  serverInfo(): Promise<pb.GetServerInfoResponse> {
    return this.call((rpc, options) => rpc.getServerInfo({}, options));
  }

  createGame(terms: MessageInitShape<typeof pb.CreateGameRequestSchema> = {}): Promise<pb.CreateGameResponse> {
    const request = { ...terms, requestId: terms.requestId || freshId() };
    return this.call((rpc, options) => rpc.createGame(request, options));
  }

  /** The terms, who sits where, and the seats that the invite can still take. It does not use the invite up. */
  invitation(invite: string): Promise<pb.GetInvitationResponse> {
    return this.call((rpc, options) => rpc.getInvitation({}, options), invite);
  }

  /** Takes the seat. The table's streams then check each deal against the invite and the entropy. */
  async join(invite: string, player: JoinOptions = {}): Promise<Table> {
    const { name, playerId, seat, requestId = freshId(), entropy = randomBytes(32) } = player;
    const request = { name, playerId, seat, requestId, entropy };
    const { token } = await this.call((rpc, options) => rpc.joinGame(request, options), invite);
    return this.table({ token, invite: invite.trim(), entropy: toHex(entropy) });
  }

  /** The game of a seat, host or spectator token. With a table's `ticket`, the deals are checked as after `join`. */
  table(who: string | Ticket): Table {
    if (typeof who === "string") return new Table(this.connection, who, {}, new DealCheck());
    return new Table(this.connection, who.token, {}, new DealCheck(joiningOf(who)), who);
  }

  /** A game by the operator key: as its host or, if it is a hosted game, for one of its seats. */
  hosted(gameId: string, seat?: Seat): Table {
    return new Table(this.connection, this.operatorKey, { gameId, seat });
  }

  /** By the operator key: a token for one seat of a hosted game, or with no seat a spectator's. */
  async issueToken(gameId: string, seat?: Seat): Promise<string> {
    return (await this.call((rpc, options) => rpc.issueToken({ gameId, seat }, options))).token;
  }

  /** Any number of seats and spectators on one stream. It needs the operator key, and gRPC. */
  relay(): Relay {
    if (!this.connection.node.duplex) throw new TypeError("A relay needs gRPC: give the server's HOST:PORT.");
    return new Relay(this.connection, this.operatorKey);
  }

  /** The audit of a log, a typed record, a sheet or an export. Over gRPC the file must fit in one message. */
  async auditFile(request: MessageInitShape<typeof pb.AuditFileRequestSchema>): Promise<pb.AuditReport> {
    return (await this.call((rpc, options) => rpc.auditFile(request, { ...options, timeoutMs: AUDIT_MILLIS }))).report!;
  }

  /** The standings of sheets, workbooks and logs, as JSON and as CSV. */
  tallyFiles(request: MessageInitShape<typeof pb.TallyFilesRequestSchema>): Promise<pb.TallyFilesResponse> {
    return this.call((rpc, options) => rpc.tallyFiles(request, { ...options, timeoutMs: AUDIT_MILLIS }));
  }

  /** The stored games that match, oldest first, over all pages. */
  async *listGames(filter: MessageInitShape<typeof pb.ListGamesRequestSchema> = {}): AsyncGenerator<pb.GameSummary> {
    let pageToken = "";
    do {
      const page = await this.call((rpc, options) => rpc.listGames({ ...filter, pageToken }, options));
      yield* page.games;
      pageToken = page.nextPageToken;
    } while (pageToken);
  }

  /** Call it only once the result is safely stored: the game then leaves the unacknowledged list. */
  async acknowledgeGame(gameId: string): Promise<void> {
    await this.call((rpc, options) => rpc.acknowledgeGame({ gameId }, options));
  }

  /** Erases the player's name, reservations and index entries from every game. The id stays in the logs. */
  async forgetPlayer(playerId: string): Promise<void> {
    await this.call((rpc, options) => rpc.forgetPlayer({ playerId }, { ...options, timeoutMs: FORGET_MILLIS }));
  }

  /** Ends the connection. Calls and streams that are under way fail. */
  close(): void {
    this.connection.close();
  }
}
