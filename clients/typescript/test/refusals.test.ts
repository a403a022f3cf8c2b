// What a proxy answers in the referee's place, and which of those answers are worth another try.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type TestContext, test } from "node:test";
import { Referee } from "../src/index.js";

/** It answers with each status in turn, and then with empty messages. It never answers for a 0. */
async function proxy(t: TestContext, ...statuses: number[]) {
  const seen = { requests: 0, connected: true };
  const server = createServer((request, response) => {
    const status = statuses[seen.requests++] ?? 200;
    request.resume();
    if (status) response.writeHead(status, { "content-type": status === 200 ? "application/proto" : "text/html" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const referee = new Referee(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`, {
    onConnection: (connected) => Object.assign(seen, { connected }),
  });
  t.after(() => {
    referee.close();
    server.close().closeAllConnections();
  });
  return { referee, seen, server };
}

test("a request that is too large for a proxy is refused for good", async (t) => {
  const { referee, seen } = await proxy(t, 502, 413);
  await assert.rejects(referee.auditFile({}), { name: "Refused", reason: "TOO_LARGE", message: /proxy/ });
  assert.deepEqual(seen, { requests: 2, connected: true });
});

test("so is any request that a proxy will never take", async (t) => {
  for (const status of [400, 405, 414, 431]) {
    await assert.rejects((await proxy(t, status)).referee.serverInfo(), { name: "Refused", reason: "MALFORMED" });
  }
});

test("an audit that timed out is not started again, though another call is", async (t) => {
  const { referee, seen } = await proxy(t, 504, 524, 504);
  await assert.rejects(referee.auditFile({}), /not answered in time/);
  await assert.rejects(referee.tallyFiles({}), /not answered in time/);
  await referee.serverInfo();
  assert.equal(seen.requests, 4);
  const silent = await proxy(t, 0, 0);
  const hasty = silent.referee.call((rpc, options) => rpc.auditGame({}, { ...options, timeoutMs: 50 }));
  await assert.rejects(hasty, /not answered in time/);
});

test("cancelling ends a call and its retries, and later calls work", async (t) => {
  const { referee, seen, server } = await proxy(t, 502, 0);
  const ended = assert.rejects(referee.auditFile({}), { name: "AbortError" });
  await once(server, "request");
  const [, response] = await once(server, "request");
  const hungUp = once(response, "close");
  referee.cancelCalls();
  await Promise.all([ended, hungUp]);
  await referee.serverInfo();
  assert.equal(seen.requests, 3);
});
