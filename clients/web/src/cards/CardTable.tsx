import "./card-table.css";
import type { ComponentChildren } from "preact";
import { classes } from "../ui/classes";
import { Card, type CardProps } from "./Card";
import { Hand, type HandProps } from "./Hand";
import { SEAT_WORDS, SEATS, type Seat, sideOf } from "./names";

export interface Place extends Partial<HandProps> {
  /** The seat's own name, if left out. */
  name?: string;
  /** Short words under the name: "dealer", "bot". */
  tags?: readonly string[];
  /** What the seat has said: its bid. */
  call?: ComponentChildren;
  /** Anything more for the name plate: a clock. */
  extra?: ComponentChildren;
}

export interface Play extends CardProps {
  seat: Seat;
}

export interface CardTableProps {
  /** The seat nearest the viewer. */
  bottom: Seat;
  place(seat: Seat): Place;
  turn?: Seat;
  /** In order of play. */
  trick?: readonly Play[];
  /** Who took `trick`. */
  winner?: Seat;
  /** Shown in the middle: the kitty, a choice, a result. */
  children?: ComponentChildren;
  /** Controls, for a page whose grid has a place for them. */
  tray?: ComponentChildren;
}

/** Four seats around the felt. It draws what it is given and knows no rules. */
export function CardTable({ bottom, place, turn, trick = [], winner, children, tray }: CardTableProps) {
  return (
    <div class="felt">
      <div class="card-table">
        {SEATS.map((seat) => {
          const { name, tags = [], call, extra, cards = [], ...hand } = place(seat);
          return (
            <div key={seat} class={classes("place", sideOf(seat, bottom), seat === turn && "on-turn")} data-seat={seat}>
              <div class="nameplate">
                <span class="compass" aria-hidden="true">
                  {seat}
                </span>
                <span class="who">
                  <bdi class="name">{name || SEAT_WORDS[seat]}</bdi>
                  <span class="spoken">
                    {name && `, ${SEAT_WORDS[seat]}`}
                    {seat === turn && ", on turn"}
                  </span>
                  {tags.length > 0 && <span class="tags">{tags.join(" · ")}</span>}
                </span>
                {extra}
              </div>
              {call && <div class="call">{call}</div>}
              <Hand label={`${SEAT_WORDS[seat]}'s cards`} cards={cards} {...hand} />
            </div>
          );
        })}
        <div class="middle">
          {trick.length > 0 && <Trick bottom={bottom} plays={trick} winner={winner} />}
          {children}
        </div>
        {tray}
      </div>
    </div>
  );
}

/** Each card lies in front of the seat that played it. */
function Trick({ bottom, plays, winner }: { bottom: Seat; plays: readonly Play[]; winner?: Seat }) {
  return (
    <ol class={classes("trick", winner && `to-${sideOf(winner, bottom)}`)} aria-label="The trick">
      {plays.map(({ seat, ...face }) => (
        <li key={`${seat} ${face.card}`} class={classes(sideOf(seat, bottom), seat === winner && "winner")}>
          <span class="spoken">
            {SEAT_WORDS[seat]}
            {seat === winner ? " takes it with" : " plays"}
          </span>
          <Card {...face} />
        </li>
      ))}
    </ol>
  );
}
