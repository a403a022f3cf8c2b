import { type ComponentChildren, Fragment } from "preact";
import { SEAT_WORDS, type Seat } from "../cards/names";

const PARTNERS = [
  ["S", "N"],
  ["W", "E"],
] as const;

/** A row for each seat, with partners together. */
export function Partnerships({ children: row }: { children(seat: Seat): ComponentChildren }) {
  return (
    <div class="partnerships">
      {PARTNERS.map((pair) => (
        <div key={pair[0]} class="stack">
          <p class="muted">{pair.map((seat) => SEAT_WORDS[seat]).join(" and ")} are partners</p>
          {pair.map((seat) => (
            <Fragment key={seat}>{row(seat)}</Fragment>
          ))}
        </div>
      ))}
    </div>
  );
}
