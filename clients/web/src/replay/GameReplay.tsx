import type { Table } from "bid-whist-client";
import { useMemo, useState } from "preact/hooks";
import { type Judged, judged, useAudit } from "../desk/audits";
import { Keeping, Waiting } from "../desk/Keeping";
import { Button } from "../ui/Button";
import { withoutAdvice } from "./case";
import { opening } from "./place";
import { Reports } from "./Reports";

interface Props {
  table: Table;
  hand: number;
  onClose(): void;
}

/** The finished hands of a game on this server, open at one of them. */
export function GameReplay({ table, hand, onClose }: Props) {
  const [solve, setSolve] = useState(false);
  const { answer, busy, trouble } = useAudit(
    (stop) => table.audit({ solve, replay: true, page: true }, stop).then(judged),
    solve,
  );
  return (
    <main class="report-page">
      <div class="row">
        <Button kind="primary" onClick={onClose}>
          Back to the table
        </Button>
      </div>
      {trouble}
      <Waiting busy={busy} solving={solve} />
      {answer && <Hands judged={answer} hand={hand} onSolve={solve ? undefined : () => setSolve(true)} />}
    </main>
  );
}

function Hands({ judged, hand, onSolve }: { judged: Judged; hand: number; onSolve?: () => void }) {
  const cases = useMemo(() => [withoutAdvice(judged.shown)], [judged]);
  const [place, setPlace] = useState({ ...opening(cases), hand, step: 0 });
  const actions = (
    <div class="row desk-actions">
      <Keeping judged={judged} onSolve={onSolve} />
    </div>
  );
  return <Reports cases={cases} place={place} onPlace={setPlace} actions={actions} />;
}
