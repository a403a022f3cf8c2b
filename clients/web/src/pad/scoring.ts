/** The pad's game, kept in the browser, and what the referee makes of it. */

import { useLayoutEffect, useState } from "preact/hooks";
import { judged, useAudit } from "../desk/audits";
import { offerRecord, rulesIn } from "../desk/terms";
import { memory } from "../memory";
import type { Case, Row } from "../replay/schema";
import { asCreator } from "../server";
import { BLANK_GAME, type Game, isPlayed, rulesOf, type Sheet, sheetOf, textOf } from "./game";

/** The referee's last answer, with the sheet that it answers. */
type Scored = Pick<Case, "rows" | "findings" | "questions" | "ending"> & { sheet: Sheet };

interface Kept {
  game: Game;
  scored?: Scored;
}

export type OnChange = (change: (game: Game) => Game) => void;

/** What the referee has said that still holds. */
export interface Score {
  /** By each hand's place. A misdeal has none, nor has a hand that is yet to be scored. */
  rows: (Row | undefined)[];
  /** By each hand's place, what is wrong with it. */
  faults: string[][];
  /** What is wrong with the sheet as a whole. */
  problems: string[];
  /** Whether the referee has seen all that is on the pad. */
  fresh: boolean;
  /** Who won and why. It is empty while the game goes on. */
  ending: string[];
}

export function usePad() {
  const [slot] = useState(() => memory.pad<Kept>({ game: BLANK_GAME }));
  const [{ game, scored }, setKept] = useState(slot.get);
  // Each change starts from what is stored, so that a second tab cannot write an older game over it.
  const keep = (change: (kept: Kept) => Kept) => {
    const kept = change(slot.get());
    slot.set(kept);
    setKept(kept);
  };
  useLayoutEffect(() => {
    const read = () => setKept(slot.get());
    addEventListener("storage", read);
    return () => removeEventListener("storage", read);
  }, []);

  const sheet = sheetOf(game);
  const fresh = !isPlayed(game) || (scored !== undefined && textOf(scored.sheet) === textOf(sheet));
  const aboutRules = game.offer === undefined && offerRecord(rulesOf(game));
  const { trouble } = useAudit(
    async () => {
      if (aboutRules) {
        const rules = rulesIn(await audit(aboutRules));
        const offer = rules && {
          books: rules.books,
          target: rules.target,
          kittyBook: rules.kittyBook,
          contracts: rules.contracts,
        };
        keep((old) => (offerRecord(rulesOf(old.game)) === aboutRules ? { ...old, game: { ...old.game, offer } } : old));
      } else if (!fresh) {
        const { rows, findings, questions, ending } = await audit(textOf(sheet));
        keep((old) => ({ ...old, scored: { sheet, rows, findings, questions, ending } }));
      }
    },
    aboutRules || (!fresh && textOf(sheet)),
  );
  const onChange: OnChange = (change) => keep((old) => ({ ...old, game: change(old.game) }));
  return { game, score: scoreOf(sheet, isPlayed(game) ? scored : undefined, fresh), onChange, trouble };
}

/** With a call's usual short deadline, so that one which a sleeping phone lost is soon made again. */
async function audit(text: string): Promise<Case> {
  const request = { file: new TextEncoder().encode(text), replay: true };
  return judged((await asCreator((rpc, call) => rpc.auditFile(request, call))).report).shown;
}

function scoreOf(sheet: Sheet, scored: Scored | undefined, fresh: boolean): Score {
  if (scored?.sheet.head !== sheet.head) return { rows: [], faults: [], problems: [], fresh, ending: [] };
  const changed = sheet.hands.findIndex((hand, at) => hand !== scored.sheet.hands[at]);
  const numbers = sheet.hands.slice(0, changed < 0 ? undefined : changed).map((_, at) => at + 1);
  const rows = numbers.map((number) => scored.rows.find((row) => row.number === number));
  const general = [...scored.questions, ...scored.findings.filter(({ hand }) => !hand)].map(({ message }) => message);
  const uncounted = scored.rows
    .filter(({ contract, points, late }) => contract && !points && !late)
    .map(({ number }) => `Hand ${number} is not in the totals. Correct it below.`);
  return {
    rows,
    faults: numbers.map((number, at) =>
      rows[at]?.late
        ? ["The game was already over, so this hand does not count."]
        : scored.findings.filter(({ hand }) => hand === number).map(({ message }) => message),
    ),
    problems: fresh ? [...new Set(general), ...uncounted] : [],
    fresh,
    ending: fresh ? scored.ending : [],
  };
}
