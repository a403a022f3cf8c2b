/** What the picker asks beside the cards of the books. */

import { useState } from "preact/hooks";
import { SEATS, type Seat } from "../cards/names";
import { Button } from "../ui/Button";
import { Select } from "../ui/choices";
import { HeldCards, type Holder } from "./HeldCards";
import { cardsPlayed, countHeld, isNumbered, type Notebook, needsNumbers } from "./notebook";
import type { OnChange } from "./Picker";
import { nameOf } from "./players";
import { withClaimer, withEveryBook, withHeld, withNumbers } from "./taps";

interface Props {
  notebook: Notebook;
  onChange: OnChange;
}

/** Where a hand was not played out: the cards still held, and a claim. */
export function PlayStopped({ notebook, onChange }: Props) {
  const [seat, setSeat] = useState<Seat>();
  const { left } = notebook;
  const claimers = SEATS.map((each) => [each, nameOf(notebook, each)] as const);

  function holder(seat: Seat): Holder {
    const gone = [...cardsPlayed(notebook), ...SEATS.flatMap((each) => (each === seat ? [] : (left[each] ?? [])))];
    return {
      name: nameOf(notebook, seat),
      count: countHeld(notebook, seat),
      known: left[seat] ?? [],
      possible: notebook.offer?.deck.filter((card) => !gone.includes(card)) ?? [],
    };
  }

  return (
    <section class="panel stack">
      <h2>If play stopped here</h2>
      <fieldset class="picker-holders">
        <legend>Cards still held by</legend>
        {SEATS.map((each) => (
          <Button key={each} onClick={() => setSeat(each)}>
            <span>
              <bdi>{nameOf(notebook, each)}</bdi>
              {left[each] && ` (${left[each].length})`}
            </span>
          </Button>
        ))}
      </fieldset>
      <Select<Seat | "">
        label="Who claims the rest?"
        choices={[["", "Nobody"], ...claimers]}
        value={notebook.claimer}
        onChange={(claimer) => onChange((old) => withClaimer(old, claimer))}
      />
      {seat && (
        <HeldCards
          holder={holder(seat)}
          deck={notebook.offer?.deck}
          onClose={() => setSeat(undefined)}
          onDone={(cards) => {
            onChange((old) => withHeld(old, seat, cards));
            setSeat(undefined);
          }}
        />
      )}
    </section>
  );
}

/** Where there are just two books: their places in the hand. */
export function WhichBooks({ notebook, onChange }: Props) {
  const [earlier, later] = notebook.numbers ?? [0, 0];
  const unsaid = [0, "Not known"] as const;
  const numbers = Array.from({ length: notebook.offer?.tricks ?? 0 }, (_, at) => [at + 1, `Book ${at + 1}`] as const);
  return (
    <section class="panel stack">
      <h2>Which books were they?</h2>
      <p class="muted">
        {needsNumbers(notebook)
          ? "The ruling needs both numbers. Under these rules, whether that lead was legal depends on how many cards were left."
          : "The ruling needs only their order. To add the other books, give both numbers."}
      </p>
      <Select<number>
        label="The earlier"
        choices={[unsaid, ...numbers.slice(0, -1)]}
        value={earlier}
        onChange={(number) => onChange((old) => withNumbers(old, number, later))}
      />
      <Select<number>
        label="The later"
        choices={[unsaid, ...numbers.slice(earlier || 1)]}
        value={later}
        onChange={(number) => onChange((old) => withNumbers(old, earlier, number))}
      />
      <div class="row">
        <Button disabled={!isNumbered(notebook)} onClick={() => onChange(withEveryBook)}>
          Add the other books
        </Button>
      </div>
    </section>
  );
}
