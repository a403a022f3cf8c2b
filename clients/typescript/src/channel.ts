// The two ways to a referee: gRPC to HOST:PORT, and Connect over fetch to a URL.

import type { Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { grpcChannel } from "#platform";

export interface Security {
  /** Use TLS to HOST:PORT, trusting the system's authorities. */
  tls?: boolean;
  /** Use TLS to HOST:PORT, trusting this PEM certificate. */
  ca?: string | Uint8Array;
}

export interface Channel {
  transport: Transport;
  /** Whether requests can be streamed, as `Play` needs. */
  duplex: boolean;
  secure: boolean;
  /** Gives up the connection, so that the next call makes a new one. */
  drop(): void;
}

/** One for each node. */
export function channelsTo(address: string, security: Security): Channel[] {
  if (!/^https?:\/\//i.test(address)) return address.split(",").map((node) => grpcChannel(node.trim(), security));
  const url = new URL(address);
  const secure = url.protocol === "https:";
  if (security.ca || (security.tls && !secure)) {
    throw new TypeError("tls and ca are for HOST:PORT. A URL starts with https://, and trusts what fetch trusts.");
  }
  // In binary, an unknown enum value arrives as its number.
  const transport = createConnectTransport({ baseUrl: url.origin + url.pathname, useBinaryFormat: true });
  return [{ transport, duplex: false, secure, drop: () => {} }];
}
