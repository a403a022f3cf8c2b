import { type GetInvitationResponse, OnTimeout, type View } from "bid-whist-client";
import { RuleSheet, type RulesChoice } from "../start/HouseRules";
import { count, duration } from "./words";

/** A view spells out every option that the preset could set, so none is named. */
export function rulesOf(view: Pick<View, "rules">): RulesChoice {
  return { preset: "", options: view.rules?.options ?? {} };
}

/** All that the table has agreed on. */
export function Terms({ view }: { view: View | GetInvitationResponse }) {
  const { clock, timeLimitMillis, noHints } = view;
  const { givenDeals = 0, hosted = false, replaced = [] } = "givenDeals" in view ? view : {};
  const terms = [
    clock && `A turn may take ${duration(clock.millis)}.`,
    clock?.bankMillis && `Each player has ${duration(clock.bankMillis)} more in reserve for the whole game.`,
    clock &&
      (clock.onTimeout === OnTimeout.FORFEIT
        ? "A team that runs out of time loses."
        : "When time runs out, a bot makes that move."),
    timeLimitMillis && `The hand in play after ${duration(timeLimitMillis)} is the last.`,
    noHints && "There are no hints.",
    givenDeals && `The host laid out the first ${count(givenDeals, "deal")}, and knows those cards.`,
    hosted && "The site that runs this game can act for every seat.",
    replaced.length && `A seat has changed hands, or been offered anew, ${count(replaced.length, "time")}.`,
  ].filter(Boolean);
  return (
    <div>
      <RuleSheet rules={rulesOf(view)} />
      {terms.length > 0 && (
        <dl class="rule-sheet">
          <div>
            <dt>This table</dt>
            <dd>{terms.join(" ")}</dd>
          </div>
        </dl>
      )}
    </div>
  );
}
