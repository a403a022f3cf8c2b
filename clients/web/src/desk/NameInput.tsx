import { SEAT_WORDS, type Seat } from "../cards/names";
import { MOST_NAME_CHARS, type Names } from "./players";

interface Props {
  seat: Seat;
  names: Names;
  onChange(change: <T extends { names: Names }>(old: T) => T): void;
}

export function NameInput({ seat, names, onChange }: Props) {
  return (
    <label>
      {SEAT_WORDS[seat]}
      <input
        value={names[seat] ?? ""}
        maxLength={MOST_NAME_CHARS}
        autocomplete="off"
        onInput={({ currentTarget: { value } }) =>
          onChange((old) => ({ ...old, names: { ...old.names, [seat]: value } }))
        }
      />
    </label>
  );
}
