import "./picker.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Card } from "../cards/Card";
import { SEATS } from "../cards/names";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { useTitle } from "../ui/hooks";
import { Masthead } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { judge, useAudit } from "./audits";
import { BookList, bookTitle } from "./BookList";
import { Deck } from "./Deck";
import * as notes from "./notebook";
import { PlayStopped, WhichBooks } from "./OtherEntries";
import { nameOf } from "./players";
import { recordOf, settledBooks, settledRecord } from "./record";
import { longNames, SeatButtons } from "./SeatButtons";
import * as taps from "./taps";

export type OnChange = (change: (notebook: notes.Notebook) => notes.Notebook) => void;

interface Props {
  notebook: notes.Notebook;
  onChange: OnChange;
  onContract(): void;
  onRuling(): void;
  /** Stands under the record. */
  children?: ComponentChildren;
}

/** The books, card by card. After each one the server says who took it, and whether anything is proved yet. */
export function Picker({ notebook, onChange, onContract, onRuling, children }: Props) {
  const { fixing, releading, justTwo } = notebook;
  const top = useRef<HTMLElement>(null);
  const leaders = useRef<HTMLFieldSetElement>(null);
  const settled = settledRecord(notebook);
  const { answer, fresh, trouble } = useAudit(
    async (stop) => (settled ? judge(settled, { stop }) : undefined),
    settled,
  );
  const audited = answer?.shown;
  const unreadable = fresh && audited?.verdict === "unreadable";
  const unanswered = settledBooks(notebook).some(({ taken }) => taken === undefined);
  useTitle("The books");
  useLayoutEffect(() => top.current?.scrollIntoView(), []);
  useLayoutEffect(() => {
    if (fresh && audited && !unreadable && unanswered) onChange((old) => taps.withAnswers(old, audited));
  }, [fresh, audited, unreadable, unanswered, onChange]);

  const asked = notes.bookAsked(notebook);
  const asking = asked !== undefined;
  const slot = asking ? { book: asked, place: -1 } : notes.slotOf(notebook);
  const areNumbersAsked = !slot && notes.needsNumbers(notebook);
  const focusDeck = () =>
    top.current?.querySelector<HTMLElement>(".deck [tabindex='0']")?.focus({ preventScroll: true });
  // The keyboard follows the question, unless it is busy elsewhere on the page.
  useLayoutEffect(() => {
    if (document.activeElement !== document.body && !top.current?.contains(document.activeElement)) return;
    if (asking) leaders.current?.focus({ preventScroll: true });
    else focusDeck();
  }, [asking]);
  useLayoutEffect(() => {
    if (!fixing) return;
    top.current?.scrollIntoView();
    if (asking) leaders.current?.focus({ preventScroll: true });
    else focusDeck();
  }, [fixing?.book, fixing?.place]);

  function pick(card: string) {
    onChange((old) => taps.withCard(old, card));
    const after = taps.withCard(notebook, card);
    if (justTwo && !fixing && notes.areAllIn(after) && notes.mayRule(after)) onRuling();
  }

  return (
    <>
      <Masthead />
      <main class={classes("page wide picker", longNames(notebook.names))}>
        <section class="stack picker-keys" ref={top}>
          {slot ? (
            <>
              <div class="picker-head">
                <h1 aria-live="polite">
                  <small>{bookTitle(notebook, slot.book)} </small>
                  {asking ? "Who led?" : <Prompt notebook={notebook} slot={slot} />}
                </h1>
                {taps.maySkip(notebook) && (
                  <Button onClick={() => onChange(taps.withBookSkipped)}>Skip this book</Button>
                )}
                {(fixing || releading) && (
                  <Button onClick={() => onChange(taps.withNoFix)}>{fixing?.filling ? "Done" : "Keep it"}</Button>
                )}
              </div>
              <div class={classes("picker-felt", asking && "asking")}>
                <SeatButtons
                  label="Who led"
                  names={notebook.names}
                  group={leaders}
                  onSeat={(seat) => onChange((old) => taps.withLeader(old, seat))}
                />
                <BookInHand notebook={notebook} slot={slot} onRelead={() => onChange(taps.withLeaderAsked)} />
              </div>
              <Deck
                deck={notebook.offer?.deck}
                disabled={asking}
                barred={taps.cardsBarred(notebook)}
                used={notes.cardsPlayed(notebook)}
                onPick={pick}
              />
            </>
          ) : (
            <div class="panel stack">
              <h1>{justTwo ? "Both" : `All ${notes.mostBooks(notebook)}`} books are in</h1>
              <p>Check them against the cards, then get the ruling. Tap a card to change it.</p>
            </div>
          )}
          {areNumbersAsked && <WhichBooks notebook={notebook} onChange={onChange} />}
        </section>
        <div class="stack picker-record">
          <BookList
            notebook={notebook}
            onContract={onContract}
            onFix={(at) => onChange((old) => taps.withFix(old, at))}
          />
          {justTwo && !areNumbersAsked && <WhichBooks notebook={notebook} onChange={onChange} />}
          {!justTwo && !notes.areAllIn(notebook) && <PlayStopped notebook={notebook} onChange={onChange} />}
          <section class="panel stack">
            <h2>The record</h2>
            <pre class="desk-record">{recordOf(notebook)}</pre>
            <div class="row">{children}</div>
          </section>
        </div>
        <div class="desk-bar">
          {(trouble || unreadable) && (
            <div class="desk-trouble">{trouble || <Problem error={audited?.findings[0]?.message} />}</div>
          )}
          <Button disabled={notebook.past.length === 0} onClick={() => onChange(taps.undone)}>
            Undo
          </Button>
          <p role="status">
            {hint(notebook) ||
              (settled && audited?.verdict === "irregular" && <b class="picker-found">{audited.headline}</b>)}
          </p>
          <Button kind="primary" disabled={!notes.mayRule(notebook)} onClick={onRuling}>
            Get the ruling
          </Button>
        </div>
      </main>
    </>
  );
}

/** What the director might not guess, such as why the ruling must wait. */
function hint(notebook: notes.Notebook): string {
  const { fixing, releading, justTwo } = notebook;
  if (!notes.isPlaced(notebook)) {
    if (notes.leadersOf(notebook)[notes.firstUnled(notebook)] === undefined) return "One moment…";
    return notes.bookAsked(notebook) === undefined ? "First finish this change." : "First say who led.";
  }
  if (!notes.mayRule(notebook) && !fixing)
    return notes.areAllIn(notebook) ? "First say which books they were." : "First tap in both books.";
  if (releading && !justTwo) return "Left a book out? Skip it instead.";
  return fixing && !fixing.filling ? "A used card swaps with it." : "";
}

function Prompt({ notebook, slot: { book, place } }: { notebook: notes.Notebook; slot: notes.Slot }) {
  const leader = notes.leadersOf(notebook)[book];
  if (!leader) return <>{place === 0 ? "The lead" : "The next card"}</>;
  return (
    <>
      <bdi>{nameOf(notebook, notes.seatAfter(leader, place))}</bdi>'s {place === 0 ? "lead" : "card"}
    </>
  );
}

function BookInHand({ notebook, slot, onRelead }: { notebook: notes.Notebook; slot: notes.Slot; onRelead(): void }) {
  const cards = notebook.books[slot.book]?.cards ?? [];
  const leader = notes.leadersOf(notebook)[slot.book];
  return (
    <div class={classes("picker-book", !leader && "unled")}>
      <ol aria-label="This book">
        {SEATS.map((_, place) => (
          <li key={place} class={classes(place === slot.place && "next")} aria-current={place === slot.place}>
            {cards[place] ? <Card card={cards[place]} bold /> : <span class="picker-space" />}
            <bdi>{nameOf(notebook, notes.seatAfter(leader ?? "N", place))}</bdi>
          </li>
        ))}
      </ol>
      <Button kind="quiet" onClick={onRelead}>
        Someone else led
      </Button>
    </div>
  );
}
