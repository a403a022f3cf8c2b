import { useEffect } from "preact/hooks";
import { SEAT_WORDS, type Seat } from "../cards/names";
import { memory } from "../memory";
import { Lost } from "../table/Lost";
import { useAction } from "../ui/hooks";
import { Page } from "../ui/Page";
import { NameField } from "./NameField";
import { sitDown } from "./opening";

/** Opening an invitation does not use it up, since chat programs open links to preview them. */
export function Join({ invite }: { invite: string }) {
  const { run, busy, error } = useAction();
  const join = () => run(async () => location.replace(`#${await sitDown(invite, memory.name.get())}`));
  useEffect(() => {
    if (memory.joining(invite).get()) join();
  }, []);
  if (error) return <Lost error={error} />;

  const seat = SEAT_WORDS[invite.split("_")[2] as Seat];
  return (
    <Page title="You are invited to play">
      <form
        class="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          join();
        }}
      >
        <p>{seat ? `The ${seat} seat` : "A seat"} is kept for you at a game of Bid Whist.</p>
        <NameField />
        <button type="submit" class="button primary large" disabled={busy}>
          Sit down
        </button>
      </form>
    </Page>
  );
}
