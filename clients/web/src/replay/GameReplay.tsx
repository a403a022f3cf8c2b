import { useMemo, useState } from "preact/hooks";
import { AUDIT_MILLIS, type Judged, judged, useAudit } from "../desk/audits";
import { Keeping, Waiting } from "../desk/Keeping";
import { referee } from "../server";
import { Button } from "../ui/Button";
import { opening } from "./place";
import { Reports } from "./Reports";

interface Props {
  /** A seat's, the host's or the spectators'. */
  token: string;
  hand: number;
  onClose(): void;
}

/** The finished hands of a game on this server, open at one of them. */
export function GameReplay({ token, hand, onClose }: Props) {
  const [solve, setSolve] = useState(false);
  const { answer, busy, trouble } = useAudit(async () => {
    const request = { solve, replay: true, page: true };
    const { report } = await referee.call(
      (rpc, call) => rpc.auditGame(request, { ...call, timeoutMs: AUDIT_MILLIS }),
      token,
    );
    return judged(report);
  }, solve);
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
  const cases = useMemo(() => [judged.shown], [judged]);
  const [place, setPlace] = useState({ ...opening(cases), hand, step: 0 });
  const actions = (
    <div class="row desk-actions">
      <Keeping judged={judged} onSolve={onSolve} />
    </div>
  );
  return <Reports cases={cases} place={place} onPlace={setPlace} actions={actions} />;
}
