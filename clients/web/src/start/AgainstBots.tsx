import { Seat } from "bid-whist-client";
import { useState } from "preact/hooks";
import { memory } from "../memory";
import { Button } from "../ui/Button";
import { Select } from "../ui/choices";
import { USUAL_FORM } from "./form";
import { type RulesChoice, useRules } from "./HouseRules";
import { USUAL_BOT_MILLIS, USUAL_OPTIONS, useOpening } from "./opening";

const HOUSE_RULES = "house rules";

/** A preset, or the rules with which this browser last opened a table. The choice is remembered. */
export function useBotRules() {
  const [picked, setPicked] = useState(memory.botRules.get);
  const { rules: last = USUAL_FORM.rules } = memory.form.get();
  const house = JSON.stringify(last) !== JSON.stringify(USUAL_FORM.rules) ? last : undefined;
  const name = picked && (house || picked !== HOUSE_RULES) ? picked : USUAL_FORM.rules.preset;
  const rules: RulesChoice = house && name === HOUSE_RULES ? house : { preset: name, options: USUAL_OPTIONS };
  const pick = (next: string) => {
    memory.botRules.set(next);
    setPicked(next);
  };
  return { name, rules, hasHouseRules: !!house, pick };
}

export function AgainstBots({ name, rules, hasHouseRules, pick }: ReturnType<typeof useBotRules>) {
  const { open, busy, trouble } = useOpening();
  const presets = useRules(USUAL_FORM.rules).value?.presets ?? [];
  const choices = presets.map((preset): [string, string] => [preset.name, preset.title]);
  if (hasHouseRules) choices.push([HOUSE_RULES, "Your last house rules"]);
  const bots = [Seat.NORTH, Seat.EAST, Seat.WEST];
  const play = () => open({ ...rules, bots, botMillis: Math.round(USUAL_BOT_MILLIS * memory.pace.get()) }, "S");
  return (
    <>
      <Button kind="primary" disabled={busy} onClick={play}>
        Play against bots
      </Button>
      <Select label="Rules" choices={choices} value={name} onChange={pick} />
      {trouble}
    </>
  );
}
