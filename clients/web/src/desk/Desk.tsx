import "./desk.css";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import { useFragment } from "../links";
import { memory } from "../memory";
import type { Issue } from "../replay/case";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Contract } from "./Contract";
import { Editor } from "./Editor";
import { BLANK, hasContract, leftLine, type Notebook, recordOf, withLines } from "./notebook";
import { Picker } from "./Picker";
import { Ruling } from "./Ruling";

type Screen = "" | "/contract" | "/books" | "/books/ruling" | "/text/ruling" | "/files/ruling";

/** Each screen has an address, so that Back works. */
function go(screen: Screen) {
  location.hash = `desk${screen}`;
}

/** State that outlives a reload, even one that comes before the next paint. */
function useKept<T>(name: string, blank: T) {
  const [value, setValue] = useState(() => memory.desk(name, blank).get());
  useLayoutEffect(() => memory.desk(name, value).set(value), [name, value]);
  return [value, setValue] as const;
}

/** Where a director settles a dispute: from books tapped in, from text, or from files. */
export function Desk() {
  const screen = useFragment().slice("desk".length) as Screen;
  const [notebook, setNotebook] = useKept<Notebook>("notebook", BLANK);
  const [text, setText] = useKept("text", "");
  const [files, setFiles] = useState<File[]>([]);
  const [drops, setDrops] = useState(0);
  const [fault, setFault] = useState<Issue>();

  const open = useCallback((files: File[]) => {
    if (files.length === 0) return;
    setFiles(files);
    setDrops((count) => count + 1);
    go("/files/ruling");
  }, []);
  useDrop(open);

  function edit(source: string, fault?: Issue) {
    setText(source);
    setFault(fault);
    go("");
  }
  function judgeText(source: string) {
    setText(source);
    setFault(undefined);
    go("/text/ruling");
  }

  const given = screen === "/text/ruling" ? text : screen === "/files/ruling" ? files : "";
  if (given.length > 0) {
    return (
      <Ruling
        key={given === text ? "text" : drops}
        given={given}
        onFix={edit}
        onHeld={(source, seat, cards) => judgeText(withLines(source, [leftLine(seat, cards)]))}
        onAnswer={given === text ? (line) => judgeText(withLines(text, [line])) : undefined}
      />
    );
  }
  if (screen === "/books/ruling" && hasContract(notebook)) {
    return (
      <Ruling
        tapped
        given={recordOf(notebook)}
        onFix={() => go("/books")}
        onHeld={(_, seat, cards) => setNotebook({ ...notebook, left: { ...notebook.left, [seat]: cards } })}
      />
    );
  }
  if (screen === "/books" && hasContract(notebook)) {
    return <Picker notebook={notebook} onChange={setNotebook} onRuling={() => go("/books/ruling")} onText={edit} />;
  }
  if (screen === "/contract")
    return <Contract notebook={notebook} onChange={setNotebook} onDone={() => go("/books")} />;

  const begun = hasContract(notebook) && Boolean(notebook.books[0]?.cards.length);
  const begin = () => {
    setNotebook({ ...BLANK, rules: notebook.rules });
    go("/contract");
  };
  return (
    <Page title="Settle a hand">
      <section class="panel stack">
        <h2>From the cards on the table</h2>
        <p class="muted">
          Keep the books in the order that they were played. Tap in their cards, and the referee says whether anyone
          reneged, and what the hand scores.
        </p>
        <div class="row">
          <Button kind="primary" warning={begun && "The hand that you last tapped in will be lost."} onClick={begin}>
            Tap in a hand
          </Button>
          {begun && <Button onClick={() => go("/books")}>Back to the last one</Button>}
        </div>
      </section>
      <Editor text={text} fault={fault} onText={setText} onFiles={open} onRuling={() => judgeText(text)} />
    </Page>
  );
}

/** Files may be dropped anywhere. A miss would otherwise make the browser leave the page. */
function useDrop(onFiles: (files: File[]) => void) {
  useLayoutEffect(() => {
    const done = new AbortController();
    const take = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") onFiles([...event.dataTransfer.files]);
    };
    addEventListener("dragover", take, done);
    addEventListener("drop", take, done);
    return () => done.abort();
  }, [onFiles]);
}
