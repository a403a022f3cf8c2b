import { type CardPlayed, Phase, type View } from "bid-whist-client";
import type { ComponentChildren } from "preact";
import { CardTable, type Place, type Play } from "../cards/CardTable";
import { Hand } from "../cards/Hand";
import type { Seat } from "../cards/names";
import { printable } from "../ui/printable";
import { Clock, clockFace } from "./Clock";
import { type Feeding, type Frame, millis } from "./feed";
import type { Turn } from "./turn";
import { bidWords, capital, isPartner, letter, playerAt, wireSeat } from "./words";

export function plays(played: readonly CardPlayed[]): Play[] {
  return played.map(({ seat, card }) => ({ seat: letter(seat) ?? "N", card }));
}

interface Props {
  frame: Frame;
  live: NonNullable<Feeding["live"]>;
  turn: Turn;
  tray: ComponentChildren;
}

/** A view, laid out on the card table. */
export function Felt({ frame, live, turn, tray }: Props) {
  const { view, taken } = frame;
  const own = letter(view.seat);
  const playing = view.tricks.length > 0 || view.trick.length > 0;

  const place = (seat: Seat): Place => {
    const wire = wireSeat(seat);
    const player = playerAt(view, seat);
    const bid = view.auction.find((call) => call.seat === wire);
    const bank = live.view.banks.find((each) => each.seat === wire)?.millis ?? 0;
    const { deadline, turn: onTurn } = live.view.prompt ?? {};
    const timed = deadline && onTurn === wire && view.prompt?.turn === wire && !view.away.includes(wire);
    const tags = [
      isPartner(view, wire) && "partner",
      !player && "empty",
      player?.bot && "bot",
      view.away.includes(wire) ? "away" : live.view.offline.includes(wire) && "offline",
      view.winningBid ? view.winningBid.seat === wire && "bidder" : view.dealer === wire && "dealer",
      bank > 0 && !timed && !player?.bot && `+${clockFace(bank)}`,
    ];
    return {
      name: printable(player?.name.trim() ?? "") || (seat === own ? "You" : undefined),
      tags: tags.filter((tag) => typeof tag === "string"),
      call: bid && !playing && capital(bidWords(bid.bid)),
      extra: timed && <Clock until={millis(deadline) - live.skew} reserve={bank} label="Time left for this turn" />,
      ...(seat === own ? ownHand(view, turn) : { hidden: view.cardCounts.find((each) => each.seat === wire)?.count }),
    };
  };
  return (
    <CardTable
      bottom={own ?? "S"}
      place={place}
      turn={letter(taken?.winner ?? view.prompt?.turn ?? 0)}
      trick={plays(taken?.plays ?? view.trick)}
      winner={taken && letter(taken.winner)}
      tray={tray}
    >
      {!playing && <Kitty frame={frame} />}
    </CardTable>
  );
}

function ownHand(view: View, turn: Turn): Place {
  const picking = turn.due && turn.cards.length > 0;
  const discarding = view.prompt?.phase === Phase.DISCARDING;
  const raised = turn.leaving ? [turn.leaving] : turn.raised;
  return {
    label: "Your cards",
    cards: view.hand.map((card) => ({
      card,
      enabled: picking && !turn.sent,
      dim: picking && !turn.cards.includes(card),
      raised: turn.due && (discarding || raised.length > 0) ? raised.includes(card) : undefined,
      leaving: card === turn.leaving,
      mark: discarding && view.kitty.includes(card) ? { kind: "new", words: "from the kitty" } : undefined,
    })),
    onPick: (card, touch) => turn.pick(card, touch),
  };
}

/** Face down until it is taken up, and face up where it is sported. */
function Kitty({ frame: { events } }: { frame: Frame }) {
  let known: string[] = [];
  let hidden = 0;
  for (const { kind } of events) {
    if (kind.case === "dealt") hidden = kind.value.kitty?.unknown ?? 0;
    if (kind.case === "kittyTaken") hidden = 0;
    if (kind.case === "kittySported") [known, hidden] = [kind.value.cards?.known ?? [], 0];
  }
  if (!known.length && !hidden) return null;
  return (
    <div class="kitty">
      <Hand label="The kitty" cards={known.map((card) => ({ card, bold: true }))} hidden={hidden} />
      <span aria-hidden="true">Kitty</span>
    </div>
  );
}
