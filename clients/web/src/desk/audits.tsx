/** Asking the referee about files. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Case } from "../replay/schema";
import { asCreator, needsKey, referee } from "../server";
import type { RulesChoice } from "../start/HouseRules";
import { Button } from "../ui/Button";
import { KeyPrompt } from "../ui/KeyPrompt";
import { Problem } from "../ui/Problem";

/** Above the server's own limit, so that its sentence is the one shown. */
export const AUDIT_MILLIS = 200_000;
/** The server's limit. A larger file, such as a film dropped by mistake, is not worth reading. */
export const MOST_MIB = 32;

export interface Asking {
  /** In place of a record's own. */
  rules?: RulesChoice;
  solve?: boolean;
  /** Whether a log must bear this server's seal. */
  sealedHere?: boolean;
  page?: boolean;
  /** Whether the desk wrote the record, so that the director has no lines to look up. */
  generated?: boolean;
  stop?: AbortSignal;
}

export interface Judged {
  shown: Case;
  /** The same as one file of HTML, if that was asked for. */
  page: string;
}

export function judged(report?: { replay: string; page: string }): Judged {
  return { shown: JSON.parse(report?.replay ?? ""), page: report?.page ?? "" };
}

/** A file goes as bytes, since the server knows better how it was saved. */
export async function judge(given: Blob | string, asking: Asking, name = "", answers: string[] = []): Promise<Judged> {
  const { rules, solve, sealedHere, page, generated, stop } = asking;
  const file = await bytesOf(typeof given === "string" ? new Blob([given]) : given);
  const publicKey = sealedHere ? (await referee.serverInfo()).publicKeys.join(" ") : "";
  const request = { ...rules, file, name, answers, publicKey, solve, page, generated, replay: true };
  const { report } = await asCreator((rpc, call) => rpc.auditFile(request, { ...call, timeoutMs: AUDIT_MILLIS }), stop);
  return judged(report);
}

export async function bytesOf(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  if (file.size > MOST_MIB * 2 ** 20) throw new Error(`It is larger than ${MOST_MIB} MiB.`);
  return new Uint8Array(await file.arrayBuffer().catch(unopened));
}

function unopened(): never {
  throw new Error("It cannot be opened. If it is a folder, choose the files inside it.");
}

/**
 * The answer to `ask`, asked again when `question` changes. The last answer stays meanwhile, and `fresh` tells which it is.
 * Each audit costs the server a process, so one runs at a time and those that were overtaken are dropped. Render `trouble`.
 */
export function useAudit<T>(ask: (left: AbortSignal) => Promise<T>, question: unknown) {
  const [state, setState] = useState<{ answer?: T; to?: unknown; error?: unknown }>({});
  const [tries, setTries] = useState(0);
  const [declined, setDeclined] = useState(false);
  const queue = useRef(Promise.resolve());
  const [leaving] = useState(() => new AbortController());
  useEffect(() => () => leaving.abort(), []);
  useEffect(() => {
    let wanted = true;
    setState((old) => ({ ...old, error: undefined }));
    queue.current = queue.current.then(async () => {
      try {
        const answer = wanted ? await ask(leaving.signal) : undefined;
        if (wanted) setState({ answer, to: question });
      } catch (error) {
        if (wanted) setState((old) => ({ ...old, error }));
      }
    });
    return () => {
      wanted = false;
    };
  }, [question, tries]);

  const { answer, error } = state;
  const again = () => {
    setDeclined(false);
    setTries(tries + 1);
  };
  const trouble =
    needsKey(error) && !declined ? (
      <KeyPrompt onKey={again} onClose={() => setDeclined(true)} />
    ) : (
      Boolean(error) && (
        <div class="row">
          <Problem error={needsKey(error) ? "This server judges hands only for whoever has its key." : error} />
          <Button onClick={again}>Try again</Button>
        </div>
      )
    );
  const fresh = state.to === question;
  return { answer, fresh, busy: !fresh && !error, trouble };
}
