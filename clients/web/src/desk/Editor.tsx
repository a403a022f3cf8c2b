import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Issue } from "../replay/case";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Problem";

const EXAMPLE = `For example:
Contract: N 4 uptown spades
1. N: BJ 2S 3S 4S
2. N: 5H KH 6H 7H
3. E: AD 2D 3D KS
4. N: 4D KD 5D 6D`;

interface Props {
  title: string;
  about: string;
  text: string;
  /** What is to be fixed. Its line is selected. */
  fault?: Issue;
  onText(text: string): void;
  onRuling(): void;
  /** More buttons. */
  children?: ComponentChildren;
}

export function Editor({ title, about, text, fault, onText, onRuling, children }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (box.current && fault?.line) selectLine(box.current, fault.line);
  }, [fault]);
  return (
    <section class="panel stack">
      <h2>
        <label for="desk-text">{title}</label>
      </h2>
      <p class="muted">{about}</p>
      <Problem error={fault?.message} />
      <textarea
        id="desk-text"
        ref={box}
        class="desk-record"
        rows={8}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        autocorrect="off"
        placeholder={EXAMPLE}
        value={text}
        onInput={(event) => onText(event.currentTarget.value)}
      />
      <div class="row">
        <Button kind={text.trim() ? "primary" : undefined} disabled={!text.trim()} onClick={onRuling}>
          Get the ruling
        </Button>
        {children}
      </div>
    </section>
  );
}

function selectLine(box: HTMLTextAreaElement, line: number) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  box.scrollTop = (box.scrollHeight * (line - 3)) / lines.length;
}
