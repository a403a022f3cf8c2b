import type { Table, View } from "bid-whist-client";
import { Icon } from "../ui/Icon";
import { count } from "./words";

/** Only a player whose own randomness went in can know that the server did not pick the deals beforehand. */
function meaning({ entropyCounted }: Table): string {
  return entropyCounted ? "nobody chose the cards" : "the cards are as the server promised";
}

/** What this page has proved of the hand that has just ended. A shuffle that fails stops the table instead. */
export function Shuffle({ table, view }: { table: Table; view: View }) {
  const shuffled = view.handNumber - view.givenDeals;
  if (shuffled <= 0) return <p class="shuffle muted">The host laid out this deal. It was not shuffled.</p>;
  if (table.handsChecked < shuffled) return <p class="shuffle muted">This page could not check the shuffle.</p>;
  return (
    <p class="shuffle proved">
      <Icon name="shield" /> Shuffle checked: {meaning(table)}.
    </p>
  );
}

export function Shuffles({ table }: { table: Table }) {
  const proved = table.handsChecked;
  return (
    <p class={proved ? "shuffle proved" : "shuffle muted"}>
      <Icon name="shield" />{" "}
      {proved
        ? `${count(proved, "shuffle")} checked: ${meaning(table)}.`
        : "This page checks each shuffle when its hand ends."}
    </p>
  );
}
