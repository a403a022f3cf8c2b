import type { Contract, View } from "bid-whist-client";
import { SUIT_WORDS } from "../cards/names";
import { SuitSign } from "../cards/Suit";
import { classes } from "../ui/classes";
import { bidWords, declarationWords, does, highBid, otherTeam, share, TRUMP_SUITS, teamLabel, teamOf } from "./words";

/** `brief` leaves a suit to its sign. */
export function ContractWords({ contract: { level, declaration }, brief }: { contract: Contract; brief?: boolean }) {
  const suit = declaration && TRUMP_SUITS[declaration.trump];
  const words = `${level} ${declarationWords(declaration)}`;
  if (!suit) return <>{words}</>;
  const [before, after] = words.split(SUIT_WORDS[suit]);
  return (
    <>
      {before}
      <span class="unbroken">
        <span class={classes(brief && "spoken")}>{SUIT_WORDS[suit]} </span>
        <SuitSign suit={suit} />
      </span>
      {after}
    </>
  );
}

/** The contract, and each team's books against what it needs. */
export function Books({ view }: { view: View }) {
  const { contract, winningBid, words } = view;
  const hand = view.lastHand ? "Last hand" : `Hand ${view.handNumber}`;
  if (!contract) {
    const high = highBid(view);
    return (
      <div class="books">
        <p class="contract">
          <small>{hand}</small>
          <strong>
            {winningBid
              ? `${does(view, winningBid.seat, "have", "has")} it with ${bidWords(winningBid.bid)}`
              : high
                ? `${does(view, high.seat, "bid")} ${bidWords(high.bid)}`
                : "The bidding"}
          </strong>
        </p>
      </div>
    );
  }
  const bidders = teamOf(contract.bidder);
  const races = [
    { team: bidders, goal: words?.booksNeeded[contract.level] ?? 0, to: "make" },
    { team: otherTeam(bidders), goal: words?.booksToSet ?? 0, to: "set" },
  ];
  return (
    <div class="books">
      <p class="contract">
        <small>
          {hand} · {does(view, contract.bidder, "bid", "bid")}
        </small>
        <strong>
          <ContractWords contract={contract} />
        </strong>
      </p>
      <div class="races">
        {races.map(({ team, goal, to }) => {
          const books = share(view.books, team);
          return (
            <p key={to} class="race">
              <span>
                {teamLabel(view, team)} <strong>{books}</strong>
                {goal > 0 && (books < goal ? ` of ${goal} to ${to}` : `, enough to ${to}`)}
              </span>
              <span class="notches" aria-hidden="true">
                {Array.from({ length: goal }, (_, place) => (
                  <i
                    key={place}
                    class={classes(place < books && "won", place === 0 && words?.kittyBook === team && "kitty-book")}
                  />
                ))}
              </span>
            </p>
          );
        })}
      </div>
    </div>
  );
}
