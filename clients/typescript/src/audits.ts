// An audit that ran out of time is not repeated: it would take as long again, and cost the server as much.

import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import type { Channel } from "./channel.js";
import { httpStatus, Unreachable } from "./errors.js";

const AUDITS = ["AuditFile", "AuditGame", "TallyFiles"];
/** A proxy gave up on the upload or the answer. The last is Cloudflare's. */
const TIMED_OUT = [408, 504, 524];

/** One that was given only a call's usual deadline is expected to be short, and is repeated like any call. */
export function withoutRepeatedAudits({ transport, drop }: Channel, usualMillis: number): Transport {
  return {
    stream: transport.stream,
    async unary(method, signal, timeoutMs, ...rest) {
      try {
        return await transport.unary(method, signal, timeoutMs, ...rest);
      } catch (cause) {
        if (!(AUDITS.includes(method.name) && cause instanceof ConnectError)) throw cause;
        if (cause.code === Code.DeadlineExceeded && timeoutMs !== usualMillis) drop();
        else if (!TIMED_OUT.includes(httpStatus(cause))) throw cause;
        throw new Unreachable("The audit was not answered in time.", { cause });
      }
    },
  };
}
