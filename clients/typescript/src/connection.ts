// One connection to a referee, with deadlines, retries and a watch for silence.

import { type CallOptions, type Client, Code, ConnectError, createClient } from "@connectrpc/connect";
import { onWaking } from "#platform";
import { withoutRepeatedAudits } from "./audits.js";
import { type Channel, channelsTo, type Security } from "./channel.js";
import { connectFailure, explain, isTransient, Refused, Unreachable } from "./errors.js";
import { RefereeService } from "./gen/referee/v1/referee_pb.js";

export type Rpc = Client<typeof RefereeService>;
export type StreamOptions = CallOptions & { signal: AbortSignal };

type Node = Channel & { rpc: Rpc };
type Work = "call" | "stream" | "wait";

export interface ConnectionOptions extends Security {
  /** The deadline of one try at a call. 10 seconds. */
  deadlineMillis?: number;
  /** How often a stream must show life. After three silences it is opened anew. 5 seconds. */
  heartbeatMillis?: number;
  /** The retry time: how long to keep trying in an outage. 5 minutes. */
  patienceMillis?: number;
  /** Keep trying also if the server has never answered, as a page may that the server itself has served. */
  waitForServer?: boolean;
  /** Told `false` when the referee stops answering, and `true` when it answers again. */
  onConnection?: (connected: boolean) => void;
}

/** A server allows 60 seconds for an upload, and 120 for its audit. */
export const AUDIT_MILLIS = 200_000;
/** For a server that has never answered. They take a second or two, unless they time out. */
const FIRST_TRIES = 6;
const WOKE = "the page woke up";

export class Connection {
  readonly heartbeatMillis: number;
  readonly patienceMillis: number;
  private readonly deadlineMillis: number;
  private readonly onConnection?: (connected: boolean) => void;
  /** The first is in use. One that fails goes to the back. */
  private readonly nodes: Node[];
  private readonly closing = new AbortController();
  /** What is under way. Closing ends it all; waking from sleep ends the streams and the waits. */
  private readonly running = new Map<AbortController, Work>();
  /** Of the calls that have begun since `cancelCalls`. */
  private calls = new AbortController();
  private wokeAt = 0;
  private contacted: boolean;
  private connected = true;

  constructor(
    private readonly address: string,
    options: ConnectionOptions,
  ) {
    this.heartbeatMillis = options.heartbeatMillis ?? 5_000;
    this.deadlineMillis = options.deadlineMillis ?? 10_000;
    this.patienceMillis = options.patienceMillis ?? 300_000;
    this.onConnection = options.onConnection;
    this.contacted = options.waitForServer ?? false;
    this.nodes = channelsTo(address, options).map((each) => ({
      ...each,
      rpc: createClient(RefereeService, withoutRepeatedAudits(each, this.deadlineMillis)),
    }));
    onWaking(() => this.wake(), this.closing.signal);
  }

  get node(): Node {
    return this.nodes[0]!;
  }

  /** Repeats `attempt` until it is answered, so it must send the same request each time. */
  async call<T>(
    credential: string,
    attempt: (rpc: Rpc, options: StreamOptions) => Promise<T>,
    stop?: AbortSignal,
  ): Promise<T> {
    const outage = this.outage();
    const stops = [this.calls.signal, ...(stop ? [stop] : [])];
    const throwIfStopped = () => {
      const stopped = stops.find(({ aborted }) => aborted);
      if (!stopped) return;
      // Nothing waits for the referee now. Whatever next fails to reach it reports that again.
      if (this.running.size === 0) this.report(true);
      throw stopped.reason;
    };
    for (;;) {
      throwIfStopped();
      const headers = bearer(credential);
      const { node } = this;
      const cancel = this.begin("call");
      const abort = () => cancel.abort();
      stop?.addEventListener("abort", abort);
      try {
        const reply = await attempt(node.rpc, { headers, timeoutMs: this.deadlineMillis, signal: cancel.signal });
        this.heard();
        return reply;
      } catch (error) {
        this.running.delete(cancel);
        throwIfStopped();
        await outage(error, node);
      } finally {
        stop?.removeEventListener("abort", abort);
        this.running.delete(cancel);
      }
    }
  }

  /** The responses of a stream that is opened again whenever it ends, until the caller stops reading or `stop`s it. */
  async *stream<T>(
    credential: string,
    open: (rpc: Rpc, options: StreamOptions) => AsyncIterable<T>,
    stop?: AbortSignal,
  ): AsyncGenerator<T> {
    let outage = this.outage();
    while (!stop?.aborted) {
      const { node } = this;
      const cancel = this.begin("stream");
      const silent = () => cancel.abort(new ConnectError("three heartbeats were missed", Code.DeadlineExceeded));
      stop?.addEventListener("abort", silent, { signal: cancel.signal });
      let watchdog = setTimeout(silent, Math.max(this.deadlineMillis, 3 * this.heartbeatMillis));
      let failure: unknown = new ConnectError("the stream ended before the game", Code.Unavailable);
      try {
        for await (const response of open(node.rpc, { headers: bearer(credential), signal: cancel.signal })) {
          // The time that the caller takes is no silence of the server's.
          clearTimeout(watchdog);
          if (stop?.aborted) return;
          this.heard();
          outage = this.outage();
          yield response;
          watchdog = setTimeout(silent, 3 * this.heartbeatMillis);
        }
      } catch (error) {
        failure = error;
      } finally {
        clearTimeout(watchdog);
        cancel.abort();
        this.running.delete(cancel);
      }
      if (!stop?.aborted) await outage(failure, node);
    }
  }

  /** A function to give each failure of a run: it waits a growing, jittered time, or throws if it is time to stop. */
  outage(): (failure: unknown, node?: Node) => Promise<void> {
    let since: number | undefined;
    let failures = 0;
    let definite = true;
    return async (failure, node = this.node) => {
      this.closing.signal.throwIfAborted();
      if (failure instanceof ConnectError && failure.rawMessage === WOKE) return;
      const error = explain(failure);
      if (error instanceof Refused && error.code !== Code.Unavailable) this.heard();
      // Nothing is being retried, so no outage is under way.
      if (error instanceof Unreachable) this.report(true);
      if (!isTransient(error)) throw error;
      since ??= performance.now();
      failures += 1;
      // Time spent asleep was not spent trying.
      const spent = performance.now() - Math.max(since, this.wokeAt) >= this.patienceMillis;
      if (error instanceof Refused) {
        this.contacted = true;
        if (spent) throw error;
      } else {
        // A server that was never there is a wrong address, and waiting would only hide that.
        definite &&= connectFailure(error) !== undefined;
        const absent = !this.contacted && failures >= this.nodes.length * (definite ? 1 : FIRST_TRIES);
        if (spent || absent) throw this.unreachable(error);
        // A dead connection can look open for many minutes.
        if (error.code === Code.DeadlineExceeded) node.drop();
      }
      if (error.code !== Code.ResourceExhausted) {
        if (node === this.node) this.nodes.push(this.nodes.shift()!);
        this.report(false);
      }
      await this.sleep(Math.min(25 * 2 ** failures, 2_000) * (0.5 + Math.random()));
    };
  }

  cancelCalls(): void {
    this.calls.abort();
    this.calls = new AbortController();
    for (const [each, work] of this.running) if (work === "call") each.abort();
  }

  close(): void {
    this.closing.abort(new Error("The client is closed."));
    for (const each of this.running.keys()) each.abort();
    for (const node of this.nodes) node.drop();
  }

  private begin(work: Work): AbortController {
    this.closing.signal.throwIfAborted();
    const cancel = new AbortController();
    this.running.set(cancel, work);
    return cancel;
  }

  private async sleep(millis: number): Promise<void> {
    const cancel = this.begin("wait");
    const timer = setTimeout(() => cancel.abort(), millis);
    await new Promise((resolve) => cancel.signal.addEventListener("abort", resolve));
    clearTimeout(timer);
    this.running.delete(cancel);
  }

  private wake(): void {
    this.wokeAt = performance.now();
    for (const [each, work] of this.running) if (work !== "call") each.abort(new ConnectError(WOKE, Code.Canceled));
  }

  private heard(): void {
    this.contacted = true;
    this.report(true);
  }

  private report(connected: boolean): void {
    if (connected === this.connected) return;
    this.connected = connected;
    this.onConnection?.(connected);
  }

  private unreachable(error: ConnectError): Unreachable {
    const why = connectFailure(error);
    const hungUp = !why && error.code !== Code.DeadlineExceeded;
    const hint = hungUp && !this.contacted && this.node.duplex && !this.node.secure ? " Does it need TLS?" : "";
    return new Unreachable(`No referee answers at ${this.address}: ${why ?? error.rawMessage}.${hint}`, {
      cause: error,
    });
  }
}

function bearer(credential: string): Record<string, string> {
  const text = credential.trim();
  // The platform's own error for a bad header would quote the secret.
  if (/[^!-~]/.test(text)) throw new TypeError("A token, invite or key has no spaces and is plain ASCII.");
  return text ? { authorization: `Bearer ${text}` } : {};
}
