import "../replay/verdict.css";
import { Questions } from "../replay/Questions";
import { Button } from "../ui/Button";
import { printable } from "../ui/printable";
import { type Evening, type OnChange, withAnswers, withoutFile } from "./evening";
import type { Tally } from "./tally";

interface Props {
  evening: Evening;
  tally: Tally;
  /** While the tally is of an earlier state of the evening. */
  waiting: boolean;
  onChange: OnChange;
}

/** What is open or missing. It comes first, so that nobody reads out a winner without having seen it. */
export function Doubts({ evening, tally, waiting, onChange }: Props) {
  const asking = tally.left_out.filter(({ questions }) => questions.length > 0);
  const leftOut = tally.left_out.filter(({ questions }) => questions.length === 0);
  const unfinished = evening.timeCalled ? 0 : tally.undecided.filter(({ ending }) => ending === null).length;
  const passed = tally.passed_over.filter(({ file }) => file !== evening.roster);
  const remove = (name: string) =>
    evening.files.some((file) => file.name === name) && (
      <Button label={`Remove ${printable(name)}`} onClick={() => onChange((old) => withoutFile(old, name))}>
        Remove
      </Button>
    );
  return (
    <>
      {(asking.length > 0 || unfinished > 0) && (
        <section class="panel stack standings-doubts">
          <h2>Open questions</h2>
          {asking.map(({ file, questions }) => (
            <div key={file} class="stack">
              <h3>{printable(file)}</h3>
              <Questions
                questions={questions.map(({ line, message, answers }) => ({
                  line,
                  message: printable(message),
                  answers: answers.map(({ label, line }) => ({ label: printable(label), line })),
                }))}
                answering={{
                  waiting,
                  onAnswer: (line) => onChange((old) => withAnswers(old, file, (answers) => [...answers, line])),
                }}
              />
            </div>
          ))}
          {unfinished > 0 && (
            <fieldset class="question">
              <legend>
                {unfinished > 1 ? `${unfinished} games are` : "1 game is"} unfinished, and won by nobody. Was time
                called?
              </legend>
              <div class="row">
                <Button onClick={() => onChange((old) => ({ ...old, timeCalled: true }))}>
                  Yes, the team that is ahead wins
                </Button>
              </div>
            </fieldset>
          )}
        </section>
      )}
      {leftOut.length + passed.length > 0 && (
        <section class="panel stack standings-doubts">
          <h2>Not counted</h2>
          <ul class="standings-files">
            {leftOut.map(({ file, message }) => (
              <li key={file}>
                <Said file={file} message={message} />
                {remove(file)}
              </li>
            ))}
            {passed.map(({ file, reason, message }) => (
              <li key={file}>
                <Said file={file} message={reason === "roster" ? "It looks like a roster." : message} />
                {reason === "roster" ? (
                  <Button onClick={() => onChange((old) => ({ ...old, roster: file }))}>Use as the roster</Button>
                ) : (
                  remove(file)
                )}
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function Said({ file, message }: { file: string; message: string }) {
  return (
    <p>
      <strong>
        <bdi>{printable(file)}</bdi>
      </strong>
      <br />
      {printable(message)}
    </p>
  );
}
