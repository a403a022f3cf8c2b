import { Chip } from "../replay/Chip";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { isNumbered, leadersOf, type Notebook, numberOf, type Slot, seatAfter } from "./notebook";
import { nameOf } from "./players";
import { contractText } from "./terms";

export function bookTitle({ justTwo }: Notebook, book: number): string {
  return justTwo ? `The ${book === 0 ? "earlier" : "later"} book` : `Book ${book + 1}`;
}

interface Props {
  notebook: Notebook;
  onContract(): void;
  onFix(slot: Slot): void;
}

/** The books so far, in order of play. A tap on a card changes it. */
export function BookList({ notebook, onContract, onFix }: Props) {
  const { books, fixing } = notebook;
  const leaders = leadersOf(notebook);
  return (
    <section class="panel stack">
      <div class="picker-head">
        <h2>
          <bdi>{notebook.bidder && nameOf(notebook, notebook.bidder)}</bdi>, {contractText(notebook)}
        </h2>
        <Button label="Change the contract" onClick={onContract}>
          Change
        </Button>
      </div>
      <ol class="book-list" aria-label="The books">
        {books.map(({ cards, taken }, book) => {
          const leader = leaders[book];
          return (
            cards.length > 0 && (
              <li key={book}>
                <b>{isNumbered(notebook) && numberOf(notebook, book)}</b>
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
                      <span class="spoken">{bookTitle(notebook, book)},</span> <Chip card={card} />{" "}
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
      <p class="muted">{caption(notebook)}</p>
    </section>
  );
}

function caption({ books, justTwo }: Notebook): string {
  if (books.length > 1)
    return `${justTwo ? "" : "✓ took the book. "}Tap a card to change it, or to swap it with another.`;
  return justTwo
    ? "First the book in which a player did not follow suit, then the one in which they played that suit."
    : "Take the books in the order that they were played, each from the card that was led.";
}
