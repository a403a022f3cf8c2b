import { useState } from "preact/hooks";
import { memory } from "../memory";
import { Dialog } from "./Dialog";
import { Problem } from "./Problem";

/** Show it when `needsKey(error)`. It stores the key for `asCreator`, and then calls `onKey` to try again. */
export function KeyPrompt({ onKey, onClose }: { onKey(): void; onClose(): void }) {
  const [key, setKey] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    memory.operatorKey.set(key.trim());
    onKey();
  };
  return (
    <Dialog title="This server needs its key" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <p>
          Only whoever runs this server can open tables and settle hands. If that is you,{" "}
          <code>referee keys --operator-key</code> prints the key. To play, ask for an invitation instead.
        </p>
        <Problem error={memory.operatorKey.get() && "That is not this server's operator key."} />
        <label class="field">
          Operator key
          <input
            type="password"
            autocomplete="off"
            autofocus
            required
            pattern="\s*[!-~]+\s*"
            value={key}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="button primary">
          Go on
        </button>
      </form>
    </Dialog>
  );
}
