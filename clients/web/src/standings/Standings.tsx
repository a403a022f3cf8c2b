import "./standings.css";
import { useState } from "preact/hooks";
import { useAudit } from "../desk/audits";
import { Waiting } from "../desk/Keeping";
import { useFragment } from "../links";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Dialog } from "../ui/Dialog";
import { FileChooser, useDrop } from "../ui/files";
import { Page } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { printable } from "../ui/printable";
import { save } from "../ui/save";
import { Doubts } from "./Doubts";
import { type Evening, freeName, type OnChange, type Paper, useEvening, withFile } from "./evening";
import { filesIn, intakeOf } from "./intake";
import { Large } from "./Large";
import { Settings } from "./Settings";
import { Count, Players, Teams } from "./Tables";
import { type Tally, tallyOf } from "./tally";

/** Where a director ranks an evening, from its sheets, workbooks and logs. */
export function Standings() {
  const [evening, onChange] = useEvening();
  return evening ? <Ranked evening={evening} onChange={onChange} /> : null;
}

function Ranked({ evening, onChange }: { evening: Evening; onChange: OnChange }) {
  const isLarge = useFragment() === "standings/large";
  const [namesakes, setNamesakes] = useState<Paper[]>([]);
  const [refusals, setRefusals] = useState<string[]>([]);
  const hasFiles = evening.files.length > 0;
  const { answer, fresh, busy, trouble } = useAudit(async () => (hasFiles ? tallyOf(evening) : undefined), evening);
  // After a failure, the last standings would pass for those of the files as they now are.
  const tally = hasFiles && !trouble ? answer : undefined;

  async function add(files: File[]) {
    const intake = await intakeOf(files, evening.files);
    onChange((old) => intake.fresh.reduce(withFile, old));
    setNamesakes(intake.namesakes);
    setRefusals(intake.refusals);
  }
  useDrop((dropped) => {
    location.hash = "standings";
    filesIn(dropped).then(add);
  });
  const take = (named: (evening: Evening, file: Paper) => Paper) => {
    onChange((old) => namesakes.reduce((now, file) => withFile(now, named(now, file)), old));
    setNamesakes([]);
  };

  if (isLarge && tally?.games) return <Large tally={tally} />;
  return (
    <Page title="Standings">
      <Waiting busy={busy && hasFiles} />
      <section class={classes("standings-intake", hasFiles ? "row" : "panel stack")}>
        {!hasFiles && (
          <p>
            Drop an evening's score sheets, workbooks and logs here, or a folder of them. You can add more after each
            round. A table can write its sheet on <a href="#pad">the score pad</a>.
          </p>
        )}
        <FileChooser kind="primary" onFiles={add}>
          Add files
        </FileChooser>
        {tally && tally.games > 0 && (
          <>
            <a class="button" href="#standings/large">
              Show large
            </a>
            <Button disabled={!fresh} onClick={() => print()}>
              Print
            </Button>
            <Button disabled={!fresh} onClick={() => save("standings.csv", tally.csv, "text/csv")}>
              Save as CSV
            </Button>
          </>
        )}
      </section>
      {refusals.map((refusal) => (
        <Problem key={refusal} error={refusal} />
      ))}
      {trouble}
      {tally && <Doubts evening={evening} tally={tally} waiting={!fresh} onChange={onChange} />}
      {tally && <Results tally={tally} />}
      {hasFiles && <Settings evening={evening} ranked={answer?.rank_by ?? []} onChange={onChange} />}
      {namesakes.length > 0 && (
        <Dialog title="The same name" onClose={() => setNamesakes([])}>
          <p class="standings-names">
            The evening already has {namesakes.map(({ name }) => printable(name)).join(", ")}, with other content. Is
            this a correction, or another game?
          </p>
          <div class="row">
            <Button onClick={() => take((_, file) => file)}>A correction: replace it</Button>
            <Button onClick={() => take((now, file) => ({ ...file, name: freeName(now, file.name) }))}>
              Another game: keep both
            </Button>
          </div>
        </Dialog>
      )}
    </Page>
  );
}

function Results({ tally }: { tally: Tally }) {
  const { games, players, deals, notes } = tally;
  return (
    <section class="panel stack standings-results">
      <Count tally={tally} />
      {games > 0 && <Teams tally={tally} />}
      {players.length > 0 && <Players tally={tally} />}
      {players.some((player) => player.deals) && (
        <p class={deals.surprising ? "problem" : "muted"}>{printable(deals.message)}</p>
      )}
      {notes.map((note) => (
        <p key={note} class="muted">
          {printable(note)}
        </p>
      ))}
    </section>
  );
}
