import "./desk.css";
import { useState } from "preact/hooks";
import { useFragment } from "../links";
import type { Issue } from "../replay/case";
import { Button } from "../ui/Button";
import { FileChooser, useDrop } from "../ui/files";
import { Page } from "../ui/Page";
import type { Asking } from "./audits";
import { type Drop, DroppedFiles, dropOf } from "./DroppedFiles";
import { Editor } from "./Editor";
import { useKept } from "./kept";
import { BLANK, type Notebook } from "./notebook";
import { lineOf, Ruling } from "./Ruling";
import { recordOf, withLines } from "./record";
import { type Step, TappedHand, WaysIn } from "./TappedHand";

const STEPS = { contract: "/contract", books: "/books", ruling: "/books/ruling" } as const;
const TEXT_LOST = "The text in the box on the desk's first screen will be lost.";

type Screen = "" | (typeof STEPS)[Step] | "/text/ruling" | "/files/ruling" | "/files/edit";

/** Each screen has an address, so that Back works. */
function go(screen: Screen) {
  location.hash = `desk${screen}`;
}

const anotherHand = () => (
  <a class="button" href="#desk">
    Another hand
  </a>
);

/** Where a director settles a dispute: from books tapped in, from text, or from files. */
export function Desk() {
  const screen = useFragment().slice("desk".length) as Screen;
  const [notebook, setNotebook] = useKept<Notebook>("hand", BLANK);
  const [text, setText] = useKept("text", "");
  const [asking, setAsking] = useKept<Asking>("asking", {});
  const [drop, setDrop] = useKept<Drop | undefined>("drop", undefined);
  const [fault, setFault] = useState<Issue>();

  function open(files: File[]) {
    if (files.length === 0) return;
    setDrop(dropOf(files, drop));
    go("/files/ruling");
  }
  useDrop(({ files }) => open([...files]));

  function edit(source: string, fault?: Issue) {
    setText(source);
    setFault(fault);
    go("");
  }
  function judgeText() {
    setFault(undefined);
    setAsking({});
    go("/text/ruling");
  }

  if (screen === "/text/ruling" && text) {
    const add = (line: string) => setText(withLines(text, [line]));
    return (
      <Ruling
        key="text"
        given={[{ content: text }]}
        asking={asking}
        onAsk={setAsking}
        onFix={(_, __, fault) => edit(text, fault)}
        onAnswer={(_, line) => add(line)}
        onHeld={(_, wanted, cards) => add(lineOf(wanted, cards))}
        leave={anotherHand}
      />
    );
  }
  if (screen.startsWith("/files/") && drop) {
    return (
      <DroppedFiles
        key={drop.id}
        drop={drop}
        editing={screen === "/files/edit"}
        onChange={setDrop}
        onEditing={(editing) => go(editing ? "/files/edit" : "/files/ruling")}
        leave={anotherHand}
      />
    );
  }
  const step = (Object.keys(STEPS) as Step[]).find((each) => STEPS[each] === screen);
  if (step) {
    const record = recordOf(notebook);
    return (
      <TappedHand
        notebook={notebook}
        step={step}
        onChange={setNotebook}
        onStep={(step) => go(STEPS[step])}
        underRecord={
          <Button warning={text.trim() !== "" && text !== record && TEXT_LOST} onClick={() => edit(record)}>
            Edit as text
          </Button>
        }
        underRuling={anotherHand}
      />
    );
  }

  const begun = Boolean(notebook.books[0]?.cards.length);
  const begin = (justTwo: boolean) => {
    setNotebook({ ...BLANK, rules: notebook.rules, justTwo });
    go("/contract");
  };
  return (
    <Page title="Settle a hand">
      <section class="panel stack">
        <h2>From the cards on the table</h2>
        <WaysIn warning={begun && "The hand that you last tapped in will be lost."} onBegin={begin} />
        {begun && <Button onClick={() => go("/books")}>Back to the last one</Button>}
      </section>
      <Editor
        title="Or paste a record"
        about="A typed hand, a score sheet, a Trickster Cards export or a game's log. You can drop files here too."
        text={text}
        fault={fault}
        onText={setText}
        onRuling={judgeText}
      >
        <FileChooser onFiles={open}>Choose a file</FileChooser>
        {text && (
          <Button kind="quiet" warning="The text in the box will be lost." onClick={() => setText("")}>
            Clear
          </Button>
        )}
      </Editor>
      <p>
        You can also <a href="#pad">keep a table's score</a>, or <a href="#standings">rank an evening</a>.
      </p>
    </Page>
  );
}
