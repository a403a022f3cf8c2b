// What only Node has. package.json gives this file as "#platform" there, and browser.ts anywhere else.

import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import type { Channel, Security } from "../channel.js";

export function grpcChannel(address: string, { tls, ca }: Security): Channel {
  const baseUrl = `${tls || ca ? "https" : "http"}://${address}`;
  if (!/^[^/@]+:\d+$/.test(address) || !URL.canParse(baseUrl)) {
    throw new TypeError(`A server's address is HOST:PORT or an http(s) URL, not "${address}".`);
  }
  const session = new Http2SessionManager(baseUrl, {}, { ca: ca instanceof Uint8Array ? Buffer.from(ca) : ca });
  return {
    transport: createGrpcTransport({ baseUrl, sessionManager: session }),
    duplex: true,
    secure: baseUrl.startsWith("https"),
    drop: () => session.abort(),
  };
}

export type Bytes = Buffer;

export function joinBytes(chunks: Uint8Array[]): Bytes {
  return Buffer.concat(chunks);
}

/** A server does not sleep. */
export function onWaking(_listener: () => void, _until: AbortSignal): void {}
