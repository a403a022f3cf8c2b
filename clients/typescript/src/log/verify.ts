// Steps 1 to 5 of "Verifying a log" in spec/log.md: all that needs no rules of play.

import { fromHex, sha256 } from "../crypto.js";
import { deck, Draws, handSize, hasDrawOrder, inDeckOrder, joinEntropy, SEATS } from "./deal.js";
import type { DealRules, SeatLetter } from "./deal.js";
import type { LogEvent } from "./form.js";
import { same } from "./json.js";
import { BadLog, type Log, NewerLog, readLog } from "./read.js";
import { type Checkpoint, checkReceipt, checkSeal } from "./seal.js";

export interface Trust {
  /** The server's keys, from GetServerInfo. One of them must have sealed the log. */
  publicKeys?: readonly string[];
  /** Entries that a player saw. The log must agree with each. */
  receipts?: readonly Checkpoint[];
}

export interface Verified {
  gameId: string;
  entries: number;
  over: boolean;
  /** The key that sealed the log, if it has a seal. */
  key?: string;
  /** Whether that key is a trusted one. */
  authentic: boolean;
  hands: number;
  /** How many of the hands are proved to be fair shuffles. */
  shuffled: number;
}

/** Throws BadLog at the first fault, or NewerLog. */
export function verifyLog(file: Uint8Array | string, { publicKeys, receipts = [] }: Trust = {}): Verified {
  const log = readLog(file);
  checkSeal(log, publicKeys);
  for (const receipt of receipts) checkReceipt(log, receipt);
  if (log.unknown) throw new NewerLog(`the log needs a newer release of this verifier: it has ${log.unknown}`);
  checkEnds(log);

  const { terms, entries, seal } = log;
  if (terms.commitment !== null) checkDeals(log, terms.commitment);
  const hands = entries.filter(({ event }) => event.type === "dealt").length;
  return {
    gameId: terms.game_id,
    entries: entries.length,
    over: entries.at(-1)!.event.type === "game_ended",
    key: seal?.key,
    authentic: publicKeys !== undefined,
    hands,
    shuffled: terms.commitment === null ? 0 : Math.max(0, hands - terms.given_deals),
  };
}

function checkEnds({ entries }: Log): void {
  for (const { seq, event } of entries) {
    if ((event.type === "game_created" && seq > 1) || (event.type === "game_ended" && seq < entries.length)) {
      throw new BadLog("LOG-7", `entry ${seq}`, `${event.type} stands inside the game`);
    }
  }
}

function checkDeals({ terms, entries }: Log, commitment: string): void {
  const entropy = new Map<SeatLetter, Uint8Array>();
  let open: { place: string; dealt: LogEvent<"dealt"> } | undefined;
  let before = { hand: 0, secret: commitment, dealer: terms.dealer };
  const requireRevealed = () => {
    if (open) throw new BadLog("LOG-5", open.place, `the secret of hand ${open.dealt.hand} is not revealed`);
  };

  for (const { seq, event } of entries) {
    const place = `entry ${seq}`;
    if (event.type === "player_joined" && !entropy.has(event.seat)) {
      entropy.set(event.seat, fromHex(event.entropy));
    } else if (event.type === "dealt") {
      requireRevealed();
      if (entropy.size < SEATS.length) throw new BadLog("LOG-7", place, "the deal comes before the table is full");
      if (event.hand !== before.hand + 1) throw new BadLog("LOG-7", place, `hand ${before.hand + 1} is due`);
      open = { place, dealt: event };
    } else if (event.type === "secret_revealed") {
      if (open?.dealt.hand !== event.hand) throw new BadLog("LOG-5", place, `no secret of hand ${event.hand} is due`);
      const secret = fromHex(event.secret);
      if (sha256(secret) !== before.secret) throw new BadLog("LOG-5", place, "the secret is not the one committed to");

      const draws = new Draws(secret, joinEntropy(entropy));
      const dealer: SeatLetter = before.dealer ?? draws.dealer();
      if (open.dealt.dealer !== dealer) throw new BadLog("LOG-6", open.place, `the dealer should be ${dealer}`);
      const fault =
        event.hand <= terms.given_deals
          ? givenFault(open.dealt, terms.rules)
          : drawFault(open.dealt, terms.rules, draws);
      if (fault) throw new BadLog("LOG-6", open.place, fault);

      before = { hand: event.hand, secret: event.secret, dealer: SEATS[(SEATS.indexOf(dealer) + 1) % 4]! };
      open = undefined;
    }
  }
  requireRevealed();
}

function drawFault({ hands, kitty, draw_order }: LogEvent<"dealt">, rules: DealRules, draws: Draws) {
  if (!same({ hands, kitty }, draws.layout(rules))) return "the secret does not give these cards";
  if (!same(draw_order, draws.drawOrder(rules))) return "the secret does not give this draw order";
  return undefined;
}

function givenFault({ hands, kitty, draw_order }: LogEvent<"dealt">, rules: DealRules) {
  const held = Object.values(hands);
  if (held.some((hand) => hand.length !== handSize(rules))) return "a hand of the given deal has the wrong size";
  if (!same(inDeckOrder([...held.flat(), ...kitty]), deck(rules))) return "the given deal is not the deck";
  if (!same(inDeckOrder(draw_order), hasDrawOrder(rules) ? deck(rules) : [])) return "the draw order is not the deck";
  return undefined;
}
