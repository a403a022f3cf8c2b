/** Events in words. */
import type { Event, PlayerAway, View } from "bid-whist-client";
import { cardWords } from "../cards/names";
import { bidWords, declarationWords, does, nameOf } from "./words";

function awayWords(view: View, { seat, byHost, bySeat, byClock }: PlayerAway): string | undefined {
  const whom = seat === view.seat ? "you" : nameOf(view, seat);
  if (bySeat) return `${does(view, bySeat, "asked", "asked")} a bot to cover for ${whom}.`;
  if (byHost) return `The host asked a bot to cover for ${whom}.`;
  if (byClock) return `${does(view, seat, "kept", "kept")} the table waiting, so a bot covers.`;
  return seat === view.seat ? undefined : `${whom} has stepped away.`;
}

/** What the cards on the table do not show, and so is written out for everybody. */
export function notice(view: View, { kind }: Event): string | undefined {
  switch (kind.case) {
    case "timedOut":
      return `${does(view, kind.value.seat, "ran", "ran")} out of time.`;
    case "jokerSetAside": {
      const { seat, joker, replacement } = kind.value;
      return `${does(view, seat, "swap")} the ${cardWords(joker)} for ${replacement ? `the ${cardWords(replacement)}` : "another card"}.`;
    }
    case "seatReplaced":
      return "The host has given a seat to somebody else.";
    case "playerAway":
      return awayWords(view, kind.value);
    case "playerBack":
      return `${does(view, kind.value.seat, "are", "is")} back.`;
    case "lastHandCalled":
      return `${kind.value.byHost ? "The host has called it" : "Time is up"}: this is the last hand.`;
    default:
      return undefined;
  }
}

/** For a screen reader, which cannot see the cards fall. */
export function commentary(view: View, event: Event): string | undefined {
  const { kind } = event;
  switch (kind.case) {
    case "dealt":
      return `${does(view, kind.value.dealer, "deal")} hand ${kind.value.hand}.`;
    case "bidMade":
      return kind.value.bid?.isPass
        ? `${does(view, kind.value.seat, "pass", "passes")}.`
        : `${does(view, kind.value.seat, "bid")} ${bidWords(kind.value.bid)}.`;
    case "auctionWon":
      return `${does(view, kind.value.seat, "win")} the bid.`;
    case "declared":
      return `${does(view, kind.value.seat, "name")} ${declarationWords(kind.value.declaration)}.`;
    case "kittySported":
      return `The kitty is shown: ${kind.value.cards?.known.map(cardWords).join(", ")}.`;
    case "cardPlayed":
      return `${does(view, kind.value.seat, "play")} the ${cardWords(kind.value.card)}.`;
    case "trickWon":
      return `${does(view, kind.value.seat, "take")} the book.`;
    default:
      return notice(view, event);
  }
}
