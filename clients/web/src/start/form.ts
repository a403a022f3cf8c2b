/** What the form for a new table asks, and the terms that its answers come to. */
import { OnTimeout } from "bid-whist-client";
import { SEATS, type Seat } from "../cards/names";
import { wireSeat } from "../table/words";
import type { RulesChoice } from "./HouseRules";
import { type Terms, USUAL_BOT_MILLIS, USUAL_OPTIONS } from "./opening";

export type Sitter = "me" | "guest" | "bot";

export interface Form {
  sitters: Record<Seat, Sitter>;
  rules: RulesChoice;
  hints: boolean;
  millis: number;
  onTimeout: OnTimeout;
  bankMillis: number;
  timeLimitMillis: number;
  botMillis: number;
}

export const USUAL_FORM: Form = {
  sitters: { S: "me", N: "guest", E: "guest", W: "guest" },
  rules: { preset: "standard", options: USUAL_OPTIONS },
  hints: true,
  millis: 0,
  onTimeout: OnTimeout.BOT,
  bankMillis: 0,
  timeLimitMillis: 0,
  botMillis: USUAL_BOT_MILLIS,
};

export function ownSeat({ sitters }: Form): Seat | undefined {
  return SEATS.find((seat) => sitters[seat] === "me");
}

export function termsOf(form: Form): Terms {
  const { sitters, rules, hints, millis, onTimeout, bankMillis, timeLimitMillis, botMillis } = form;
  return {
    ...rules,
    bots: SEATS.filter((seat) => sitters[seat] === "bot").map(wireSeat),
    oneLink: Object.values(sitters).includes("guest"),
    noHints: !hints,
    clock: millis ? { millis, onTimeout, bankMillis } : undefined,
    timeLimitMillis,
    botMillis,
  };
}
