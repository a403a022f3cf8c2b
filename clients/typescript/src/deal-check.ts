// A viewer's own check of the deal while it plays (spec/protocol.md, "Checking the deal").

import { fromHex, sha256, toHex } from "./crypto.js";
import type { Event } from "./gen/referee/v1/events_pb.js";
import type { Holding, Seat } from "./gen/referee/v1/game_pb.js";
import { Draws, inDeckOrder, joinEntropy, type Layout, SEATS, type SeatLetter } from "./log/deal.js";
import { type Entry, type LogEvent, unknownFeature } from "./log/form.js";
import { canonical, parse, same } from "./log/json.js";
import { BadLog, NO_HASH } from "./log/read.js";

/** What a player knew before the server could answer. */
export interface Joining {
  seat: string;
  /** The hash of entry 1. */
  firstHash: string;
  entropy?: Uint8Array;
}

/** A seat's token with what its player needs to check the deals. It is plain JSON, to store over a reload. */
export interface Ticket {
  token: string;
  /** Empty in a rematch, which has a `firstHash` instead. */
  invite: string;
  firstHash?: string;
  /** In hex. Empty if the seat had accepted the rematch before, with other entropy. */
  entropy: string;
}

/** An invite ends with the hash and its secret. A table invite names no seat, so that comes from the token. */
export function joiningOf({ token, invite, firstHash, entropy }: Ticket): Joining {
  return {
    seat: token.split("_")[2] ?? "",
    firstHash: firstHash ?? invite.split("_").at(-2) ?? "",
    entropy: firstHash && !entropy ? undefined : fromHex(entropy),
  };
}

const letter = (seat: Seat) => SEATS[seat - 1]!;

/** Must be shown every event from the first. Throws BadLog if the server breaks its word. */
export class DealCheck {
  /** The hands whose shuffle was repeated and found true. */
  handsChecked = 0;
  /** Whether the player's own entropy goes into the shuffles. A replacement's does not. */
  entropyCounted = false;

  private terms?: LogEvent<"game_created">;
  private secret = "";
  private readonly entropy = new Map<SeatLetter, Uint8Array>();
  private seated = false;
  private hands = 0;
  /** The open hand's events, from its deal on. */
  private seen?: Event["kind"][];

  /** A host or spectator, or a player with only a token, has no `joining`. */
  constructor(private readonly joining?: Joining) {}

  see({ seq, hash, kind }: Event): void {
    const require = (holds: boolean, rule: string, fault: string) => {
      if (!holds) throw new BadLog(rule, `entry ${seq}`, fault);
    };
    require((kind.case === "gameCreated") === (this.terms === undefined), "LOG-7", "a game is created once, first");
    if (kind.case === "gameCreated") {
      // Its form is not checked, so that an option of a later release does not stop the player.
      const { hash: _, ...covered } = parse(kind.value.entry) as unknown as Entry;
      const promised = sha256(NO_HASH + canonical(covered)) === (this.joining?.firstHash ?? hash);
      require(promised, "LOG-5", this.joining ? "it is not the one in the invite" : "its hash does not match");
      this.terms = covered.event as LogEvent<"game_created">;
      this.secret = this.terms.commitment ?? "";
    } else if (kind.case === "playerJoined") {
      const seat = letter(kind.value.seat);
      const replaces = this.entropy.has(seat);
      if (!replaces) this.entropy.set(seat, kind.value.entropy);
      if (seat === this.joining?.seat && this.joining.entropy) {
        this.entropyCounted = toHex(this.entropy.get(seat)!) === toHex(this.joining.entropy);
        this.seated = replaces || this.entropyCounted;
      }
    } else if (kind.case === "dealt") {
      require(!this.seen, "LOG-5", "the last hand's secret was not revealed");
      require(this.entropy.size === SEATS.length, "LOG-7", "the deal comes before the table is full");
      this.hands += 1;
      this.seen = [kind];
    } else if (kind.case === "secretRevealed") {
      const { secret } = kind.value;
      require(!!this.seen && sha256(secret) === this.secret, "LOG-5", "the secret is not the one committed to");
      if (this.hands > this.terms!.given_deals) {
        const fair = bearsOut(new Draws(secret, joinEntropy(this.entropy)).layout(this.terms!.rules), this.seen!);
        // A later release may deal in a new way. That leaves the hand unproved, and is no cheat.
        require(fair || !!unknownFeature(this.terms!), "LOG-6", "the secret does not give the cards dealt");
        if (fair) this.handsChecked += 1;
      }
      this.secret = toHex(secret);
      this.seen = undefined;
    } else if (kind.case === "gameEnded") {
      require(!this.seen, "LOG-5", "the last hand's secret was not revealed");
    } else {
      this.seen?.push(kind);
    }
  }

  /** Only with the whole log so far can a player tell that its entropy was dropped, and not that it replaced another. */
  caughtUp(): void {
    if (this.joining?.entropy && !this.seated) {
      throw new BadLog("LOG-6", `seat ${this.joining.seat}`, "the log does not hold this player's entropy");
    }
  }
}

/** Whether the cards that the viewer was shown can have come from this deal. */
function bearsOut({ hands, kitty }: Layout, seen: Event["kind"][]): boolean {
  const are = (cards: string[], shown: string[] = []) => shown.length === 0 || same(cards, inDeckOrder(shown));
  const drew = new Set<Seat>();
  let taker: Seat | undefined;
  // A joker's replacement is a card of the kitty, or one that the bidder laid away.
  const mayHold = (seat: Seat, card: string) =>
    hands[letter(seat)].includes(card) || (seat === taker && kitty.includes(card)) || drew.has(seat);
  const dealt = ({ seat, cards }: Holding) => are(hands[letter(seat)], cards?.known);
  const left = ({ seat, cards }: Holding) => (cards?.known ?? []).every((card) => mayHold(seat, card));

  for (const { case: kind, value } of seen) {
    if (kind === undefined) return true; // An event of a later release may have moved cards.
    if (kind === "dealt" && !value.hands.every(dealt)) return false;
    if ((kind === "kittyTaken" || kind === "kittySported") && !are(kitty, value.cards?.known)) return false;
    if ((kind === "handScored" || kind === "handThrownIn") && !are(kitty, value.kitty?.known)) return false;
    if (kind === "cardPlayed" && !mayHold(value.seat, value.card)) return false;
    if (kind === "cardsShown" && !value.hands.every(left)) return false;
    if (kind === "kittyTaken") taker = value.seat;
    if (kind === "jokerSetAside") drew.add(value.seat);
  }
  return true;
}
