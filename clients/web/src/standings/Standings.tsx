import "./standings.css";
import { useState } from "preact/hooks";
import { useAudit } from "../desk/audits";
import { Waiting } from "../desk/Keeping";
import { useFragment } from "../links";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { FileChooser, useDrop } from "../ui/files";
import { Page } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { printable } from "../ui/printable";
import { save } from "../ui/save";
import { Doubts } from "./Doubts";
import { type Evening, type OnChange, useEvening, withFile } from "./evening";
import { filesIn, intakeOf } from "./intake";
import { Large } from "./Large";
import { Namesake } from "./Namesake";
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
  const [refusals, setRefusals] = useState<string[]>([]);
  const hasFiles = evening.files.length > 0;
  const { answer, fresh, busy, trouble } = useAudit(async () => (hasFiles ? tallyOf(evening) : undefined), evening);
  // After a failure, the last standings would pass for those of the files as they now are.
  const tally = hasFiles && !trouble ? answer : undefined;

  async function add(files: File[]) {
    const intake = await intakeOf(files, evening);
    // Other files may have come while these were read.
    onChange((old) => intake.taken.reduce(withFile, old));
    setRefusals(intake.refusals);
  }
  useDrop((dropped) => {
    location.hash = "standings";
    filesIn(dropped).then(add);
  });
  function leaveOutNamesakes() {
    setRefusals([...refusals, ...evening.namesakes.map(({ name }) => `${printable(name)} was not added.`)]);
    onChange((old) => ({ ...old, namesakes: [] }));
  }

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
      {refusals.map((refusal, at) => (
        <Problem key={at} error={refusal} />
      ))}
      {trouble}
      {tally && <Doubts evening={evening} tally={tally} waiting={!fresh} onChange={onChange} />}
      {tally && <Results tally={tally} />}
      {hasFiles && <Settings evening={evening} ranked={answer?.rank_by ?? []} onChange={onChange} />}
      <Namesake evening={evening} onChange={onChange} onClose={leaveOutNamesakes} />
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
