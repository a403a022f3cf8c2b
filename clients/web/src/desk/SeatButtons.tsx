import type { Ref } from "preact";
import { SEATS, type Seat } from "../cards/names";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { type Names, nameOf } from "./players";

/** In characters: the longest name of which four fit across a phone. */
const SHORT_NAME = 6;

/** A name is never cut short, since two may start alike. Long ones get more room, and wrap. */
export function longNames(names: Names): string {
  return classes(SEATS.some((seat) => nameOf({ names }, seat).length > SHORT_NAME) && "long-seats");
}

interface Props {
  label: string;
  names: Names;
  group?: Ref<HTMLFieldSetElement>;
  onSeat(seat: Seat): void;
}

export function SeatButtons({ label, names, group, onSeat }: Props) {
  return (
    <fieldset class={classes("seat-buttons", longNames(names))} aria-label={label} tabIndex={-1} ref={group}>
      {SEATS.map((seat) => (
        <Button key={seat} onClick={() => onSeat(seat)}>
          <bdi>{nameOf({ names }, seat)}</bdi>
        </Button>
      ))}
    </fieldset>
  );
}
