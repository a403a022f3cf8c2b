/** In a frame, the table is part of another site's page. That site has the accounts and the lobby. */

export const framed = window.parent !== window;

/** What the framing page is told. It never has a card or a credential. docs/embedding.md describes each. */
export type News =
  | { type: "turn" | "waiting"; gameId: string; seat: string }
  | { type: "ended"; gameId: string; seat?: string; winner: string | null; score: { NS: number; EW: number } }
  | { type: "left" | "no-table" };

export function tellHost(news: News): void {
  if (!framed) return;
  const allowed = document.querySelector<HTMLMetaElement>("meta[name=allowed-origins]")?.content.split(" ") ?? [];
  // The browser delivers a message only to the origin that it names. Where it says which that is, spare its warnings.
  const actual = location.ancestorOrigins?.[0];
  for (const origin of new Set([location.origin, ...allowed])) {
    if (!actual || actual === "null" || actual === origin) parent.postMessage({ source: "bid-whist", ...news }, origin);
  }
}
