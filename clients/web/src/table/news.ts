/** Which of the referee's sentences are shown, and which are only spoken. */
import type { Event } from "bid-whist-client";

type Kinds = Event["kind"]["case"][];

/** What the cards on the table do not show. */
const NOTICES: Kinds = ["timedOut", "jokerSetAside", "seatReplaced", "playerAway", "playerBack", "lastHandCalled"];
/** What a screen reader needs besides, since it cannot see the cards fall. */
const PLAY: Kinds = ["dealt", "bidMade", "auctionWon", "declared", "kittySported", "cardPlayed", "trickWon"];

const wordsOf = (events: Event[], kinds: Kinds) =>
  events.filter(({ kind }) => kinds.includes(kind.case)).map(({ words }) => words);

export const notices = (events: Event[]) => wordsOf(events, NOTICES);
export const commentary = (events: Event[]) => wordsOf(events, [...NOTICES, ...PLAY]).join(" ");
