import type { Table, View } from "bid-whist-client";
import { credentialOf } from "../credentials";
import type { Hosting } from "../memory";
import { Invitation } from "../start/Invitation";

/** The link that opens this table, as this viewer has it, on another device. */
export function OwnLink({ table, view, hosting }: { table: Table; view: View; hosting?: Hosting }) {
  const gives = [view.seat > 0 && "your cards", hosting && "the host's controls"].filter(Boolean).join(" and ");
  return (
    <div class="stack own-link">
      <p>
        Scan this code with your other device, or open the link there.{" "}
        {gives && <strong>Keep it to yourself: whoever has it has {gives}.</strong>}
      </p>
      <Invitation credential={credentialOf(table.token, hosting?.hostToken)} whose="your other device" />
    </div>
  );
}
