// The form of entries and seals (LOG-1 and LOG-3). Each table is both the check and the type.

import { DECK, SEATS } from "./deal.js";
import { isObject } from "./json.js";

type Check<T> = (value: unknown) => value is T;
/** A check of a setting. A later release may allow more values of its `kind`. */
type Choice<T> = Check<T> & { kind: string };
type Fields = Record<string, Check<unknown>>;
type Checked<F> = { [K in keyof F]: F[K] extends Check<infer T> ? T : never };

const text = (value: unknown): value is string => typeof value === "string";
const flag = oneOf(true, false);
const integer = (value: unknown): value is number => Number.isInteger(value);

function range(least: number, most = Infinity): Choice<number> {
  const check = (value: unknown): value is number => integer(value) && least <= value && value <= most;
  return Object.assign(check, { kind: "number" });
}

function oneOf<const T>(...values: readonly T[]): Choice<T> {
  return Object.assign((value: unknown): value is T => values.includes(value as T), { kind: typeof values[0] });
}

function matching(pattern: string): Check<string> {
  const whole = new RegExp(`^(?:${pattern})$`);
  return (value): value is string => text(value) && whole.test(value);
}

function nullable<T>(check: Check<T>): Check<T | null> {
  return (value): value is T | null => value === null || check(value);
}

/** A field from after 1.0.0, which is left out at its default. */
function later<T>(check: Check<T>): Check<T | undefined> {
  return (value): value is T | undefined => value === undefined || check(value);
}

function object<F extends Fields>(fields: F): Check<Checked<F>> {
  return (value): value is Checked<F> => formError(value, fields) === undefined;
}

const hex = (bytes: number) => matching(`[0-9a-f]{${2 * bytes}}`);
const ordinal = range(1);
const seat = oneOf(...SEATS);
const team = oneOf("NS", "EW");
const tally = object({ NS: integer, EW: integer });
const card = oneOf(...DECK);
const pile = (value: unknown): value is string[] => Array.isArray(value) && value.every(card);
const cards = (value: unknown): value is string[] =>
  pile(value) && value.every((each, i) => i === 0 || DECK.indexOf(value[i - 1]!) < DECK.indexOf(each));
const time = (value: unknown): value is string =>
  text(value) && /^\d{4}-/.test(value) && new Date(value).toJSON() === value;

const DIRECTION = "(?:uptown|downtown)";
const TRUMP = "(?:spades|hearts|diamonds|clubs|no trump)";
const bid = matching(`pass|[1-7](?: ${DIRECTION})?(?: ${TRUMP})?`);

/** The table of spec/options.md. */
export const OPTIONS = {
  jokers: range(0, 2),
  kitty: flag,
  min_bid: range(1, 7),
  bidding: oneOf("low-beats-high", "low-equals-high", "level-or-no-trump", "level-only", "level-and-direction"),
  all_pass: oneOf("dealer-bids", "redeal"),
  dealer_may_match: flag,
  declare: oneOf("after-kitty", "before-kitty"),
  exchange: flag,
  sport: oneOf("never", "trump", "always"),
  kitty_book: oneOf("bidder", "first-trick", "nobody"),
  downtown_ace: oneOf("high", "low", "bidder-chooses"),
  first_lead: oneOf("bidder", "left-of-dealer"),
  no_trump_jokers: oneOf("powerless", "must-shed", "set-aside"),
  no_trump_joker_lead: oneOf("free", "last-resort"),
  made: oneOf("over-six", "bid"),
  set: oneOf("minus-bid", "to-defenders"),
  defenders: oneOf("nothing", "over-six", "every-trick"),
  no_trump_multiplier: range(1, 2),
  boston_points: range(0, 1000),
  target: range(0, 1000),
  minus_loses: flag,
  max_hands: range(0, 500),
  max_sets: range(0, 500),
  renege: oneOf("books", "game"),
  renege_books: range(1, 13),
  claims: flag,
  ties: oneOf("play-on", "stand"),
  min_no_trump_bid: range(0, 7),
};

const rules = (value: unknown): value is Partial<Checked<typeof OPTIONS>> =>
  isObject(value) && Object.entries(OPTIONS).every(([name, check]) => !(name in value) || check(value[name]));

const CLOCK = { millis: ordinal, on_timeout: oneOf("bot", "forfeit"), bank_millis: later(range(0)) };
const hands = object({ N: cards, E: cards, S: cards, W: cards });

const EVENTS = {
  game_created: {
    format: oneOf(1),
    rules_version: oneOf(1),
    game_id: text,
    preset: text,
    rules,
    dealer: nullable(seat),
    score: tally,
    commitment: nullable(hex(32)),
    given_deals: range(0, 500),
    hosted: flag,
    clock: nullable(object(CLOCK)),
    pause: flag,
    time_limit_millis: later(range(0)),
    no_stalling: later(flag),
    no_hints: later(flag),
    host_seat: later(nullable(seat)),
    rematch_of: later(text),
  },
  player_joined: { seat, player_id: text, entropy: matching("(?:[0-9a-f]{2}){0,64}"), bot: flag },
  seat_replaced: { seat },
  player_ready: { seat },
  timed_out: { seat },
  player_away: { seat, by_host: flag, by_seat: later(nullable(seat)), by_clock: later(flag) },
  player_back: { seat },
  bank_spent: { seat, millis: ordinal },
  last_hand_called: { by_host: flag },
  secret_revealed: { hand: ordinal, secret: hex(32) },
  dealt: {
    hand: range(1, 500),
    dealer: seat,
    hands,
    kitty: cards,
    draw_order: pile,
  },
  bid_made: { seat, bid },
  auction_won: { seat, bid },
  hand_thrown_in: { hand: ordinal, kitty: cards },
  kitty_taken: { seat, cards },
  discarded: { seat, cards },
  declared: { seat, declaration: matching(`${DIRECTION} ${TRUMP}(?: aces (?:high|low))?`) },
  kitty_sported: { cards },
  joker_set_aside: { seat, joker: oneOf("BJ", "LJ"), replacement: card },
  play_started: { leader: seat },
  card_played: { seat, card },
  trick_won: { trick: ordinal, seat },
  claimed: { seat },
  conceded: { seat },
  cards_shown: { hands },
  hand_scored: {
    hand: ordinal,
    books: tally,
    points: tally,
    made: flag,
    boston: nullable(team),
    score: tally,
    kitty: cards,
    discards: cards,
  },
  game_ended: {
    reason: matching("target|max-sets|max-hands|max-deals|last-hand|resigned|forfeit|abandoned|expired|restored"),
    winner: nullable(team),
    score: tally,
    seat: nullable(seat),
    by_host: later(flag),
  },
};

const SALTED = ["dealt", "kitty_taken", "discarded", "joker_set_aside"];
const ENTRY = { event: isObject, hash: hex(32), seq: ordinal, time };
const RECEIPT = { game_id: text, seq: ordinal, hash: hex(32), key: hex(32), signature: hex(64) };
const SEAL = { ...RECEIPT, head_seq: ordinal, head_hash: hex(32), over: flag };

type EventType = keyof typeof EVENTS;
export type LogEvent<T extends EventType = EventType> = { [K in T]: { type: K } & Checked<(typeof EVENTS)[K]> }[T];
export type SignedReceipt = Checked<typeof RECEIPT>;
export type Seal = Checked<typeof SEAL>;

export interface Entry {
  event: LogEvent;
  hash: string;
  salt?: string;
  seq: number;
  time: string;
}

/** Why the value is not an entry, if it is not. */
export function entryError(value: unknown): string | undefined {
  if (!isObject(value) || !isObject(value.event)) return "it has no event";
  const { type, ...fields } = value.event;
  if (!text(type) || !Object.hasOwn(EVENTS, type)) return `the event type ${JSON.stringify(type)} is unknown`;
  return (
    formError(value, SALTED.includes(type) ? { ...ENTRY, salt: hex(16) } : ENTRY) ??
    formError(fields, EVENTS[type as EventType])
  );
}

/** Why the value is not an entry of any format, if it is not. */
export function linkError(value: unknown): string | undefined {
  const missing = Object.keys(ENTRY).find((key) => !isObject(value) || !(key in value));
  return missing ? `"${missing}" is missing` : isObject((value as Entry).event) ? undefined : "it has no event";
}

/** Why the value is not a seal, if it is not. */
export function sealError(value: unknown): string | undefined {
  return formError(value, SEAL);
}

/** What an event holds that only a later release can read, if anything ("How the format grows" in spec/log.md). */
export function unknownFeature({ type, ...event }: Record<string, unknown>): string | undefined {
  if (!text(type)) return undefined;
  if (!Object.hasOwn(EVENTS, type)) return `the event type "${type}"`;
  if (type === "game_ended" && text(event.reason) && !EVENTS.game_ended.reason(event.reason)) {
    return `the ending "${event.reason}"`;
  }
  const field = unknownKey("field", event, EVENTS[type as EventType]);
  if (type !== "game_created") return field;
  const version = ["format", "rules_version"].find((key) => range(2)(event[key]));
  if (version) return `${version} ${event[version]}`;
  return (
    field ??
    unknownKey("option", event.rules, OPTIONS) ??
    unknownValue(event.rules, OPTIONS) ??
    unknownKey("field", event.clock, CLOCK) ??
    unknownValue(event.clock, { on_timeout: CLOCK.on_timeout })
  );
}

function unknownKey(what: string, value: unknown, fields: Fields): string | undefined {
  const key = Object.keys(isObject(value) ? value : {}).find((each) => !Object.hasOwn(fields, each));
  return key === undefined ? undefined : `the ${what} "${key}"`;
}

function unknownValue(value: unknown, fields: Record<string, Choice<unknown>>): string | undefined {
  if (!isObject(value)) return undefined;
  const found = Object.entries(fields).find(([key, check]) => typeof value[key] === check.kind && !check(value[key]));
  return found && `${found[0]} = ${value[found[0]]}`;
}

function formError(value: unknown, fields: Fields): string | undefined {
  if (!isObject(value)) return "it is not an object";
  const unknown = Object.keys(value).find((key) => !Object.hasOwn(fields, key));
  if (unknown !== undefined) return `the key "${unknown}" is unknown`;
  for (const [key, check] of Object.entries(fields)) {
    if (!check(value[key])) return `"${key}" is ${key in value ? "malformed" : "missing"}`;
  }
  return undefined;
}
