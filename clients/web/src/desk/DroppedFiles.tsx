import type { ComponentChildren } from "preact";
import type { Issue } from "../replay/case";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { printable } from "../ui/printable";
import type { Asking } from "./audits";
import { keepFiles, keptFile } from "./dropped";
import { Editor } from "./Editor";
import { lineOf, Ruling } from "./Ruling";

interface Dropped {
  name: string;
  /** The lines that are sent beside it. */
  answers: string[];
  /** In place of its content, once the director has edited that. */
  text?: string;
}

/** Files, and all that the director has done to them. */
export interface Drop {
  id: number;
  files: Dropped[];
  asking: Asking;
  /** The place of the file that was last answered or edited. */
  last?: number;
  /** What is to be fixed in that one. */
  fault?: Issue;
}

export function dropOf(files: readonly File[], before?: Drop): Drop {
  return { id: keepFiles(files, before?.id), files: files.map(({ name }) => ({ name, answers: [] })), asking: {} };
}

interface Props {
  drop: Drop;
  editing: boolean;
  onChange(drop: Drop): void;
  onEditing(editing: boolean): void;
  leave(): ComponentChildren;
}

/** The ruling on files. One of them can be answered or edited, and the others stay as they are. */
export function DroppedFiles({ drop, editing, onChange, onEditing, leave }: Props) {
  const { id, files, last = -1 } = drop;
  const change = (from: number, to: Partial<Dropped>, fault?: Issue) =>
    onChange({ ...drop, files: files.map((file, at) => (at === from ? { ...file, ...to } : file)), last: from, fault });
  const add = (from: number, line: string) => change(from, { answers: [...(files[from]?.answers ?? []), line] });

  const edited = files[last];
  if (editing && edited?.text !== undefined) {
    return (
      <Page title="Change the record">
        <Editor
          title={printable(edited.name)}
          about="This changes the desk's copy, and not the file."
          text={edited.text}
          fault={drop.fault}
          onText={(text) => change(last, { text }, drop.fault)}
          onRuling={() => onEditing(false)}
        />
      </Page>
    );
  }
  return (
    <Ruling
      given={files.map(({ name, answers, text }, at) => ({ name, answers, content: text ?? (() => keptFile(id, at)) }))}
      first={last}
      asking={drop.asking}
      onAsk={(asking) => onChange({ ...drop, asking })}
      onFix={(from, text, fault) => {
        change(from, { text, answers: [] }, fault);
        onEditing(true);
      }}
      onAnswer={add}
      onHeld={(from, wanted, cards) => add(from, lineOf(wanted, cards))}
      note={(from) => files[from] && noteOn(files[from])}
      leave={({ from }) => (
        <>
          {Boolean(files[from]?.answers.length) && (
            <Button onClick={() => change(from, { answers: [] })}>Answer again</Button>
          )}
          {leave()}
        </>
      )}
    />
  );
}

function noteOn({ answers, text }: Dropped): string {
  if (text !== undefined) return "This is the ruling on the desk's copy. The file is not changed.";
  const lines = answers.map((line) => `"${printable(line)}"`).join(" and ");
  return lines && `The file is not changed. To keep what you answered, add ${lines} to it.`;
}
