import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { KeyPrompt } from "../ui/KeyPrompt";

/** On a closed server's start page, the way to all that needs the key. */
export function OperatorEntrance({ onKey }: { onKey(): void }) {
  const [asking, setAsking] = useState(false);
  return (
    <div class="row">
      <Button onClick={() => setAsking(true)}>I run this server</Button>
      {asking && <KeyPrompt onKey={onKey} onClose={() => setAsking(false)} />}
    </div>
  );
}
