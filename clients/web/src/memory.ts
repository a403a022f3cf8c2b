/** What this browser keeps between visits. */
import type { Ticket, Seat as WireSeat } from "bid-whist-client";
import type { Seat } from "./cards/names";
import { addressOf, isTableInvite } from "./credentials";
import { framed } from "./frame";
import type { Form } from "./start/form";

/** Stored before the call, so that a join whose answer was lost can be repeated. */
export interface Joining {
  name: string;
  playerId?: string;
  seat?: WireSeat;
  requestId: string;
  entropy: number[];
}

/** What only the host has. An invitation holds until its seat is replaced once more than `replaced` times. */
export interface Hosting {
  hostToken: string;
  spectatorToken?: string;
  tableInvite?: string;
  invites: Partial<Record<Seat, { code: string; replaced: number }>>;
}

export interface Visit {
  /** The credential that opens the table. */
  token: string;
  words: string;
  /** Of a game that is over. */
  result?: string;
  time: number;
}

/** Stands in where the browser forbids storage or is full, until the page is closed. */
const unsaved = new Map<string, string>();

/** In a frame these last only as long as the page, since another member of the site may use the browser next. */
function personal<T>(name: string, fallback: T, storage?: "sessionStorage") {
  if (!framed) return slot(name, fallback, storage);
  return {
    get: (): T => JSON.parse(unsaved.get(name) ?? "null") ?? fallback,
    set: (value: T): void => void unsaved.set(name, JSON.stringify(value)),
  };
}

/**
 * A join can be repeated only with its invite. So a frame may store it under a name that lacks most of the invite's
 * secret, and a reload then finds the seat again. A table invite is no secret from the next member.
 */
function joining(invite: string) {
  if (framed && !isTableInvite(invite)) return slot<Joining | undefined>(`joining ${invite.slice(0, -26)}`, undefined);
  return personal<Joining | undefined>(`joining ${invite}`, undefined);
}

function slot<T>(name: string, fallback: T, storage: "localStorage" | "sessionStorage" = "localStorage") {
  // Two referees may share an origin, under different prefixes.
  const key = `bid-whist ${new URL(".", location.href).pathname} ${name}`;
  return {
    get(): T {
      try {
        return JSON.parse(unsaved.get(key) ?? window[storage].getItem(key) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(value: T): void {
      try {
        window[storage].setItem(key, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, JSON.stringify(value));
      }
    },
  };
}

export const memory = {
  name: personal("name", ""),
  /** How long each move stays on show, as a multiple of the usual. */
  pace: slot("pace", 1),
  /** Whether a sound and a vibration announce the turn. */
  chime: slot("chime", true),
  /** Whether the only legal card is played without a press. */
  forcedCards: slot("forced cards", false),
  /** The rules that were last picked for a game against bots. */
  botRules: slot("bot rules", ""),
  /** The answers with which the last table was opened. */
  form: slot<Partial<Form>>("form", {}),
  visits: personal<Visit[]>("visits", []),
  /** It opens every game on the server, so it goes when the tab is closed. */
  operatorKey: personal("operator key", "", "sessionStorage"),
  joining,
  ticket: (token: string) => personal<Ticket | undefined>(`ticket ${token}`, undefined),
  /** What a director has entered at the desk, in this tab. */
  desk: <T>(name: string, blank: T) => slot(`desk ${name}`, blank, "sessionStorage"),
  /** The game on the score pad. */
  pad: <T>(blank: T) => slot("pad", blank),
  hosting: (gameId: string) => personal<Hosting | undefined>(`hosting ${gameId}`, undefined),
};

/** Of games in play, and again of finished ones. */
const MOST_VISITS = 8;

/** Puts a table first on the start page. A finished game keeps its place when it is looked at again. */
export function noteVisit(visit: Omit<Visit, "time">): void {
  const visits = memory.visits.get();
  const earlier = visits.find(({ token }) => addressOf(token) === addressOf(visit.token));
  if (earlier?.result) return;
  const all = [{ ...visit, time: Date.now() }, ...visits.filter((each) => each !== earlier)];
  const latest = (finished: boolean) => all.filter(({ result }) => !!result === finished).slice(0, MOST_VISITS);
  memory.visits.set([...latest(false), ...latest(true)]);
}

export function forgetVisit(credential: string): void {
  memory.visits.set(memory.visits.get().filter(({ token }) => token !== credential));
}
