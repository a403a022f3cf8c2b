import { memory } from "../memory";

/** Kept as it is typed, for this table and the next. The standings know a player by it. */
export function NameField() {
  return (
    <label class="field">
      Your name
      <input
        autocomplete="nickname"
        required
        pattern=".*\S.*"
        maxLength={40}
        defaultValue={memory.name.get()}
        onInput={(event) => memory.name.set(event.currentTarget.value.replace(/\s+/g, " ").trim())}
      />
    </label>
  );
}
