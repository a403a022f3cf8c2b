import type { View } from "bid-whist-client";
import { Fragment } from "preact";
import { Card } from "../cards/Card";
import { CardChip } from "../cards/CardChip";
import { plays } from "./Felt";
import { bidWords, capital, does, letter, nameOf } from "./words";

/** A labelled line of cards, or nothing if there are none. */
export function CardLine({ label, cards }: { label: string; cards: readonly string[] | undefined }) {
  if (!cards?.length) return null;
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        {cards.map((card) => (
          <CardChip key={card} card={card} />
        ))}
      </dd>
    </div>
  );
}

/** What a player at a real table could ask to see or hear again. */
export function HandSoFar({ view }: { view: View }) {
  const last = view.tricks.at(-1);
  return (
    <>
      {last ? (
        <>
          <ol class="last-book">
            {plays(last.plays).map(({ seat, card }) => (
              <li key={seat}>
                <Card
                  card={card}
                  mark={seat === letter(last.winner) ? { kind: "good", words: "took the book" } : undefined}
                />
                <span>{nameOf(view, seat)}</span>
              </li>
            ))}
          </ol>
          <p class="spoken">{does(view, last.winner, "took", "took")} it.</p>
        </>
      ) : (
        <p class="muted">{view.words?.kittyBook ? "The first book is the kitty." : "No book has been taken yet."}</p>
      )}
      <dl class="lines">
        {view.auction.length > 0 && (
          <div>
            <dt>Bids</dt>
            <dd class="bids">
              {view.auction.map(({ seat, bid }) => (
                <Fragment key={seat}>
                  <span class="muted">{nameOf(view, seat)}</span> <span>{capital(bidWords(bid))}</span>
                </Fragment>
              ))}
            </dd>
          </div>
        )}
        <CardLine label="Kitty" cards={view.kitty} />
        <CardLine label="Discards" cards={view.discards} />
        <CardLine label="Set aside" cards={view.setAside.map(({ joker }) => joker)} />
      </dl>
    </>
  );
}
