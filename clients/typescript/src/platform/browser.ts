// "#platform" outside Node. It has the exports of node.ts.

import { concatBytes } from "@noble/hashes/utils";
import type { Channel, Security } from "../channel.js";

export function grpcChannel(address: string, _security: Security): Channel {
  throw new TypeError(`A browser reaches a referee by the URL of its --web address, not by "${address}".`);
}

export type Bytes = Uint8Array<ArrayBuffer>;

export function joinBytes(chunks: Uint8Array[]): Bytes {
  return concatBytes(...chunks) as Bytes;
}

interface Page extends Partial<EventTarget> {
  /** A worker has none. */
  document?: EventTarget & { hidden: boolean };
}

/** Tells when the page is in sight or online again. Its connections may have died meanwhile without a word. */
export function onWaking(listener: () => void, until: AbortSignal): void {
  const page = globalThis as Page;
  page.addEventListener?.("online", listener, { signal: until });
  page.document?.addEventListener("visibilitychange", () => page.document?.hidden || listener(), { signal: until });
}
