import { Fragment } from "preact";
import { printable } from "../ui/printable";
import type { Question } from "./schema";

export interface Answering {
  /** While the last answer is judged, so that no question gets two. */
  waiting: boolean;
  onAnswer(line: string): void;
}

/** Each question with its answers: as buttons, or else as the lines to add. */
export function Questions({ questions, answering }: { questions: readonly Question[]; answering?: Answering }) {
  return (
    <>
      {questions.map(({ line, message, answers }, at) => (
        <fieldset key={`${at} ${message}`} class="question" disabled={answering?.waiting}>
          <legend>
            {line && <span class="muted">Line {line}: </span>}
            {message}
          </legend>
          {answering ? (
            <div class="row">
              {answers.map(({ label, line }) => (
                <button key={line} type="button" class="button" onClick={() => answering.onAnswer(line)}>
                  {label}
                </button>
              ))}
            </div>
          ) : (
            <dl>
              {answers.map(({ label, line }) => (
                <Fragment key={line}>
                  <dt>{label}</dt>
                  <dd>
                    <code>{printable(line)}</code>
                  </dd>
                </Fragment>
              ))}
            </dl>
          )}
        </fieldset>
      ))}
      {!answering && <p>To answer a question, add one of its lines to the record, and audit it again.</p>}
    </>
  );
}
