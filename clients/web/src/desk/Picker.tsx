import "./picker.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Card } from "../cards/Card";
import { SEATS, type Seat, UNKNOWN } from "../cards/names";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { useTitle } from "../ui/hooks";
import { Masthead } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { judge, useAudit } from "./audits";
import { BookList, PlayStopped } from "./BookList";
import { Deck } from "./Deck";
import * as notes from "./notebook";

interface Props {
  notebook: notes.Notebook;
  onChange(change: (notebook: notes.Notebook) => notes.Notebook): void;
  onRuling(): void;
  onText(record: string): void;
}

/** The books, card by card. After each one the server says who took it, and whether anything is proved yet. */
export function Picker({ notebook, onChange, onRuling, onText }: Props) {
  const { books } = notebook;
  const [fixing, setFixing] = useState<notes.Slot>();
  const [relead, setRelead] = useState(false);
  const top = useRef<HTMLElement>(null);
  const settled = notes.recordOf(notes.settledPart(notebook));
  const { answer, fresh, trouble } = useAudit(() => judge(settled, {}), settled);
  const audited = answer?.shown;
  const unreadable = fresh && audited?.verdict === "unreadable";
  const unanswered =
    notebook.firstLeader === undefined || books.some((book) => notes.isFull(book) && book.taken === undefined);
  useTitle("The books");
  useLayoutEffect(() => top.current?.scrollIntoView(), []);
  useLayoutEffect(() => {
    if (fresh && audited && !unreadable && unanswered) onChange((old) => notes.withAnswers(old, audited));
  }, [fresh, audited, unreadable, unanswered, onChange]);

  const leaders = notes.leadersOf(notebook);
  const unled = notes.firstUnled(notebook);
  const full = books.length > (audited?.rules?.tricks ?? Infinity);
  const pending = unled >= 0 && Boolean(books[unled]?.cards.length);
  const mustAsk = !fixing && leaders[unled] === null && (pending || !full);
  const slot = fixing ?? (mustAsk ? { book: unled, place: -1 } : notes.nextSlot(notebook));
  const leader = leaders[slot.book];
  const played = books.flatMap(({ cards }) => cards).filter((card) => card !== UNKNOWN);
  const found = audited?.verdict === "irregular" && books.length > 1 && audited.headline;

  function change(how: Parameters<Props["onChange"]>[0]) {
    onChange(how);
    setFixing(undefined);
    setRelead(false);
  }
  function fix(slot: notes.Slot) {
    setFixing(slot);
    top.current?.scrollIntoView();
    top.current?.querySelector<HTMLElement>(".deck [tabindex='0']")?.focus({ preventScroll: true });
  }

  return (
    <>
      <Masthead />
      <main class="page wide picker">
        <section class="stack picker-keys" ref={top}>
          {full && !fixing && !mustAsk ? (
            <div class="panel stack">
              <h1>All {books.length - 1} books are in</h1>
              <p>Check them against the cards, then get the ruling. Tap a card to change it.</p>
            </div>
          ) : (
            <>
              <div class="picker-head">
                <h1 aria-live="polite">
                  <small>Book {slot.book + 1} </small>
                  {mustAsk || relead ? "Who led?" : <Prompt notebook={notebook} leader={leader} place={slot.place} />}
                </h1>
                {fixing && <Button onClick={() => change((old) => old)}>Keep it</Button>}
                {!fixing && books[slot.book]?.cards.length === 0 && (
                  <Button onClick={() => change(notes.withBookSkipped)}>Skip this book</Button>
                )}
              </div>
              {mustAsk || relead ? (
                <fieldset class="picker-leaders" aria-label="Who led">
                  {SEATS.map((seat) => (
                    <Button key={seat} onClick={() => change((old) => notes.withLeader(old, slot.book, seat))}>
                      <bdi>{notes.nameOf(notebook, seat)}</bdi>
                    </Button>
                  ))}
                </fieldset>
              ) : (
                <BookInHand notebook={notebook} slot={slot} leader={leader} onRelead={() => setRelead(true)} />
              )}
              <Deck
                deck={audited?.rules?.deck}
                used={new Set(played)}
                onPick={(card) => change((old) => notes.withCard(old, fixing ?? notes.nextSlot(old), card))}
              />
            </>
          )}
        </section>
        <div class="stack picker-record">
          <BookList notebook={notebook} fixing={fixing} onFix={fix} />
          <PlayStopped notebook={notebook} rules={audited?.rules} onChange={change} />
          <section class="panel stack">
            <h2>The record</h2>
            <pre class="desk-record">{notes.recordOf(notebook)}</pre>
            <div class="row">
              <Button onClick={() => onText(notes.recordOf(notebook))}>Edit as text</Button>
            </div>
          </section>
        </div>
        <div class="desk-bar">
          {(trouble || unreadable) && (
            <div class="desk-trouble">{trouble || <Problem error={audited?.findings[0]?.message} />}</div>
          )}
          <Button
            disabled={books.length === 1 && !books[0]?.cards.length && !books[0]?.leader}
            onClick={() => change(notes.undone)}
          >
            Undo
          </Button>
          <p role="status" class="picker-found">
            {found}
          </p>
          <Button kind="primary" disabled={pending} onClick={onRuling}>
            Get the ruling
          </Button>
        </div>
      </main>
    </>
  );
}

function Prompt({ notebook, leader, place }: { notebook: notes.Notebook; leader: notes.Leader; place: number }) {
  if (!leader) return <>{place === 0 ? "The lead" : "The next card"}</>;
  return (
    <>
      <bdi>{notes.nameOf(notebook, notes.seatAfter(leader, place))}</bdi>'s {place === 0 ? "lead" : "card"}
    </>
  );
}

function BookInHand(props: { notebook: notes.Notebook; slot: notes.Slot; leader: notes.Leader; onRelead(): void }) {
  const { notebook, slot, leader } = props;
  const cards = notebook.books[slot.book]?.cards ?? [];
  const name = (seat?: Seat | null) => (seat ? notes.nameOf(notebook, seat) : "…");
  return (
    <div class="picker-book">
      <ol aria-label="This book">
        {SEATS.map((_, place) => (
          <li key={place} class={classes(place === slot.place && "next")} aria-current={place === slot.place}>
            {cards[place] ? <Card card={cards[place]} bold /> : <span class="picker-space" />}
            <bdi>{name(leader && notes.seatAfter(leader, place))}</bdi>
          </li>
        ))}
      </ol>
      <Button kind="quiet" onClick={props.onRelead}>
        Someone else led
      </Button>
    </div>
  );
}
