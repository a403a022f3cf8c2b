/** What this browser keeps between visits. */
import type { Ticket } from "bid-whist-client";
import type { Seat } from "./cards/names";

/** Stored before the call, so that a join whose answer was lost can be repeated. */
export interface Joining {
  name: string;
  requestId: string;
  entropy: number[];
}

/** What only the host has. An invitation holds until its seat is replaced once more than `replaced` times. */
export interface Hosting {
  hostToken: string;
  spectatorToken?: string;
  invites: Partial<Record<Seat, { code: string; replaced: number }>>;
}

export interface Visit {
  token: string;
  words: string;
  time: number;
}

/** Stands in where the browser forbids storage or is full, until the page is closed. */
const unsaved = new Map<string, string>();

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
  name: slot("name", ""),
  /** How long each move stays on show, as a multiple of the usual. */
  pace: slot("pace", 1),
  visits: slot<Visit[]>("visits", []),
  /** It opens every game on the server, so it goes when the tab is closed. */
  operatorKey: slot("operator key", "", "sessionStorage"),
  joining: (invite: string) => slot<Joining | undefined>(`joining ${invite}`, undefined),
  ticket: (token: string) => slot<Ticket | undefined>(`ticket ${token}`, undefined),
  /** What a director has entered at the desk, in this tab. */
  desk: <T>(name: string, blank: T) => slot(`desk ${name}`, blank, "sessionStorage"),
  /** The game on the score pad. */
  pad: <T>(blank: T) => slot("pad", blank),
  hosting: (gameId: string) => slot<Hosting | undefined>(`hosting ${gameId}`, undefined),
};

const MOST_VISITS = 6;

/** Puts a table first among those to go back to or, without `words`, takes it off the list. */
export function noteVisit(token: string, words?: string): void {
  const others = memory.visits.get().filter((visit) => visit.token !== token);
  memory.visits.set((words ? [{ token, words, time: Date.now() }, ...others] : others).slice(0, MOST_VISITS));
}
