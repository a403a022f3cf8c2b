import { useState } from "preact/hooks";
import { SEATS, type Seat } from "../cards/names";
import { Chip } from "../replay/Chip";
import type { Case } from "../replay/schema";
import { Button } from "../ui/Button";
import { Select } from "../ui/choices";
import { classes } from "../ui/classes";
import { HeldCards, type Holder } from "./HeldCards";
import { contractText, leadersOf, type Notebook, nameOf, type Slot, seatAfter } from "./notebook";

/** The books so far, in order of play. A tap on a card changes it. */
export function BookList({ notebook, fixing, onFix }: { notebook: Notebook; fixing?: Slot; onFix(slot: Slot): void }) {
  const leaders = leadersOf(notebook);
  return (
    <section class="panel stack">
      <div class="picker-head">
        <h2>
          <bdi>{notebook.bidder && nameOf(notebook, notebook.bidder)}</bdi>, {contractText(notebook)}
        </h2>
        <a class="button" href="#desk/contract">
          Change<span class="spoken"> the contract</span>
        </a>
      </div>
      <ol class="book-list" aria-label="The books">
        {notebook.books.map(({ cards, taken }, book) => {
          const leader = leaders[book];
          return (
            cards.length > 0 && (
              <li key={book}>
                <b>{book + 1}</b>
                {cards.map((card, place) => {
                  const name = leader ? nameOf(notebook, seatAfter(leader, place)) : "";
                  const won = place === taken;
                  return (
                    <button
                      key={place}
                      type="button"
                      class={classes(won && "won")}
                      aria-pressed={book === fixing?.book && place === fixing.place}
                      onClick={() => onFix({ book, place })}
                    >
                      <span class="spoken">Book {book + 1},</span> <Chip card={card} />{" "}
                      <bdi>
                        {won && "✓ "}
                        {name}
                      </bdi>
                    </button>
                  );
                })}
              </li>
            )
          );
        })}
      </ol>
      <p class="muted">
        {notebook.books.length > 1
          ? "✓ took the book. Tap a card to change it."
          : "Take the books in the order that they were played, each from the card that was led."}
      </p>
    </section>
  );
}

interface StoppedProps {
  notebook: Notebook;
  rules?: Case["rules"];
  onChange(change: (notebook: Notebook) => Notebook): void;
}

/** What is asked only where a hand was not played out: the cards still held, and a claim. */
export function PlayStopped({ notebook, rules, onChange }: StoppedProps) {
  const [seat, setSeat] = useState<Seat>();
  const { books, left } = notebook;
  if (books.length > (rules?.tricks ?? Infinity)) return null;
  const claimers = SEATS.map((each) => [each, nameOf(notebook, each)] as const);

  function holder(seat: Seat): Holder {
    const leader = leadersOf(notebook).at(-1);
    const hasPlayed = books.at(-1)?.cards.some((_, place) => leader && seatAfter(leader, place) === seat);
    const others = SEATS.flatMap((each) => (each === seat ? [] : (left[each] ?? [])));
    return {
      seat,
      name: nameOf(notebook, seat),
      count: rules ? rules.tricks - (books.length - 1) - (hasPlayed ? 1 : 0) : undefined,
      known: left[seat] ?? [],
      used: new Set([...books.flatMap(({ cards }) => cards), ...others]),
      deck: rules?.deck,
    };
  }

  return (
    <section class="panel stack">
      <h2>If play stopped here</h2>
      <fieldset class="picker-holders">
        <legend>Cards still held by</legend>
        {SEATS.map((each) => (
          <Button key={each} onClick={() => setSeat(each)}>
            <bdi>{nameOf(notebook, each)}</bdi>
            {Boolean(left[each]?.length) && ` (${left[each]?.length})`}
          </Button>
        ))}
      </fieldset>
      <Select<Seat | "">
        label="Who claims the rest?"
        choices={[["", "Nobody"], ...claimers]}
        value={notebook.claimer}
        onChange={(claimer) => onChange((old) => ({ ...old, claimer }))}
      />
      {seat && (
        <HeldCards
          holder={holder(seat)}
          onClose={() => setSeat(undefined)}
          onDone={(cards) => {
            onChange((old) => ({ ...old, left: { ...old.left, [seat]: cards } }));
            setSeat(undefined);
          }}
        />
      )}
    </section>
  );
}
