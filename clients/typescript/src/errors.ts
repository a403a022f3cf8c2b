// What the referee refuses, and which failures are worth another try (spec/protocol.md, "Errors").

import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema } from "./gen/google/rpc/error_info_pb.js";

/** The referee said no, and changed nothing. The message is a sentence for a person. */
export class Refused extends Error {
  override name = "Refused";

  constructor(
    message: string,
    /** What to branch on, such as "MUST_FOLLOW_SUIT". */
    readonly reason: string,
    /** The id of the rule that was broken, or "". */
    readonly rule: string,
    readonly code: Code,
  ) {
    super(message);
  }
}

/** No answer came. A command that was under way may or may not have counted. */
export class Unreachable extends Error {
  override name = "Unreachable";
}

/** The Refused that a call's error carries, or else the error itself. */
export function explain(error: unknown): unknown {
  if (!(error instanceof ConnectError)) return error;
  const info = error.findDetails(ErrorInfoSchema).find(({ domain }) => domain === "bid-whist-referee");
  if (info) return new Refused(error.rawMessage, info.reason, info.metadata.rule ?? "", error.code);
  const status = httpStatus(error);
  if (status === 413) {
    const message = "This is larger than the proxy in front of the referee allows. Its operator can raise that limit.";
    return new Refused(message, "TOO_LARGE", "", Code.InvalidArgument);
  }
  // The other statuses of the 400s have codes that are final already, or ask for another try.
  if (status >= 400 && status < 500 && status !== 408 && [Code.Unknown, Code.Internal].includes(error.code)) {
    const message = `The referee, or a proxy in front of it, refuses this request with HTTP status ${status}.`;
    return new Refused(message, "MALFORMED", "", Code.InvalidArgument);
  }
  return error;
}

/** Of an answer that is not in the protocol's form, as a proxy's is. Else 0. */
export function httpStatus(error: ConnectError): number {
  return Number(/^HTTP (\d+)/.exec(error.rawMessage)?.[1] ?? 0);
}

// The library reports a reset connection as Aborted, and one cut inside a message as a "protocol error".
const BROKEN = [Code.Unavailable, Code.DeadlineExceeded, Code.Canceled, Code.Unknown, Code.Internal, Code.Aborted];

export function isTransient(error: unknown): error is Refused | ConnectError {
  if (error instanceof Refused) {
    return error.code === Code.Unavailable || ["RATE_LIMITED", "TOO_MANY_STREAMS"].includes(error.reason);
  }
  return (
    error instanceof ConnectError && (BROKEN.includes(error.code) || error.rawMessage.startsWith("protocol error"))
  );
}

/** The system's code for why no connection could be made, in which case nothing was sent. */
export function connectFailure(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const code = "code" in error ? String(error.code) : "";
  return /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CERT|SSL|TLS|SIGNATURE/.test(code)
    ? code
    : connectFailure(error.cause);
}
