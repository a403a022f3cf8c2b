import type { View } from "bid-whist-client";
import { memory } from "../memory";
import { useMayCreate } from "../server";
import { USUAL_BOT_MILLIS, useOpening } from "../start/opening";
import { Button } from "../ui/Button";
import { rulesOf } from "./Terms";
import { letter } from "./words";

/** Opens a table on the terms of a finished game that has no rematch. */
export function Another({ view }: { view: View }) {
  const { open, busy, trouble } = useOpening();
  if (!useMayCreate()) return null;
  const { clock, timeLimitMillis, noHints } = view;
  const others = view.players.filter(({ seat }) => seat !== view.seat);
  const terms = {
    ...rulesOf(view),
    clock,
    timeLimitMillis,
    noHints,
    bots: others.filter(({ bot }) => bot).map(({ seat }) => seat),
    oneLink: others.some(({ bot }) => !bot),
    botMillis: Math.round(USUAL_BOT_MILLIS * memory.pace.get()),
  };
  return (
    <>
      {trouble}
      <Button kind="primary" disabled={busy} onClick={() => open(terms, letter(view.seat))}>
        Another game like this
      </Button>
    </>
  );
}
