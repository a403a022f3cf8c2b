import type { Table, View } from "bid-whist-client";
import { useState } from "preact/hooks";
import { type Hosting, memory } from "../memory";
import { Button } from "../ui/Button";
import { Check, Segments } from "../ui/choices";
import { Exit } from "./framed";
import { HostControls } from "./HostControls";
import type { Turn } from "./turn";

const PACES = [
  [1.8, "Slow"],
  [1, "Easy"],
  [0.5, "Brisk"],
  [0, "Instant"],
] as const;

interface Props {
  table: Table;
  view: View;
  /** The newest view, which `view` may be behind. */
  live: View;
  turn: Turn;
  hosting?: Hosting;
  /** Closes the menu and does the deed. */
  act(deed: () => Promise<unknown>): void;
  show(sheet: "rules" | "seats" | "device"): void;
  onSave(): void;
  /** Whether the only legal card is played without a press. */
  forcedCards: boolean;
  onForcedCards(on: boolean): void;
}

/** What is needed now and then. */
export function Menu({ table, view, live, turn, hosting, act, show, onSave, forcedCards, onForcedCards }: Props) {
  const [pace, setPace] = useState(memory.pace.get);
  const [chime, setChime] = useState(memory.chime.get);
  const seated = view.seat > 0 && !view.end;
  const away = view.away.includes(view.seat);
  const concede = view.prompt?.optionalMoves.find(({ kind }) => kind.case === "concede");
  const host = !view.end && hosting;
  return (
    <>
      <div class="menu">
        <Button onClick={() => show("rules")}>The rules</Button>
        <Button onClick={() => show("seats")}>{host ? "Seats and links" : "Who is playing"}</Button>
        <Button onClick={() => show("device")}>Use another device</Button>
        <Button onClick={onSave}>Save the log</Button>
        <Exit>Back to the start</Exit>
      </div>
      <h3>How long moves stay on show</h3>
      <Segments
        label="Pace"
        choices={PACES}
        value={pace}
        onChange={(picked) => {
          memory.pace.set(picked);
          setPace(picked);
        }}
      />
      {seated && (
        <>
          <h3>Your seat</h3>
          <Check
            value={chime}
            onChange={(on) => {
              memory.chime.set(on);
              setChime(on);
            }}
          >
            Sound and vibration on your turn
          </Check>
          <Check value={forcedCards} onChange={onForcedCards}>
            Play my card for me when only one is legal
          </Check>
          <div class="menu">
            <Button onClick={() => act(() => table.setAway(!away))}>{away ? "I'm back" : "Step away"}</Button>
            {concede && (
              <Button
                disabled={!!turn.sent}
                warning="The other team takes every book that is left, and the hand is scored."
                onClick={() => act(() => turn.move(concede))}
              >
                Concede the hand
              </Button>
            )}
            <Button
              warning="Your team loses the whole game."
              onClick={() => act(() => table.move({ kind: { case: "resign", value: {} } }))}
            >
              Resign the game
            </Button>
          </div>
          {!away && (
            <p class="muted">
              While you are away, a bot plays for you and the seat stays yours.
              {!view.clock && " If everybody is away, the game waits."}
            </p>
          )}
        </>
      )}
      {host && (
        <>
          <h3>As the host</h3>
          <HostControls view={live} hosting={host} act={act} />
        </>
      )}
    </>
  );
}
