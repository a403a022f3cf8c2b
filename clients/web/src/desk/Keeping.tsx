import "./desk.css";
import { Button } from "../ui/Button";
import { save } from "../ui/save";
import type { Judged } from "./audits";

/** What can be done with any report: solve it, save it, print it. */
export function Keeping({ judged: { shown, page }, onSolve }: { judged: Judged; onSolve?: () => void }) {
  const stem = shown.file.replace(/\.\w*$/, "") || "bid-whist";
  return (
    <>
      {onSolve && shown.solvable && <Button onClick={onSolve}>Work out best play</Button>}
      <Button onClick={() => save(`${stem}-ruling.html`, page, "text/html")}>Save as a page</Button>
      <Button onClick={() => print()}>Print</Button>
    </>
  );
}

export function Waiting({ busy, solving }: { busy: boolean; solving?: boolean }) {
  return (
    <div role="status" class="desk-waiting">
      {busy && (
        <label>
          {solving ? "Working out best play. It can take a minute…" : "The referee is looking…"}
          <progress />
        </label>
      )}
    </div>
  );
}
