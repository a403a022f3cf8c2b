import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { classes } from "./classes";
import { Dialog } from "./Dialog";

interface Props {
  kind?: "primary" | "quiet";
  disabled?: boolean;
  /** The name for a screen reader, where the text is not enough. */
  label?: string;
  /** What cannot be undone. It is shown first, and the click counts only if it is confirmed. */
  warning?: ComponentChildren;
  onClick(): unknown;
  children: ComponentChildren;
}

export function Button({ kind, disabled, label, warning, onClick, children }: Props) {
  const [asking, setAsking] = useState(false);
  const confirm = () => {
    setAsking(false);
    onClick();
  };
  return (
    <>
      <button
        type="button"
        class={classes("button", kind)}
        disabled={disabled}
        aria-label={label}
        onClick={() => (warning ? setAsking(true) : onClick())}
      >
        {children}
      </button>
      {asking && (
        <Dialog title="Are you sure?" onClose={() => setAsking(false)}>
          <p>{warning}</p>
          <div class="row">
            <Button kind="primary" onClick={confirm}>
              {children}
            </Button>
            <Button onClick={() => setAsking(false)}>Cancel</Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
