/** Opening a table and sitting down. */
import { type Referee, Refused, Seat as WireSeat } from "bid-whist-client";
import { useRef } from "preact/hooks";
import type { Seat } from "../cards/names";
import { type Joining, memory } from "../memory";
import { asCreator, needsKey, randomHex, referee } from "../server";
import { wireSeat } from "../table/words";
import { useAction } from "../ui/hooks";
import { KeyPrompt } from "../ui/KeyPrompt";
import { Problem } from "../ui/Problem";

export type Terms = NonNullable<Parameters<Referee["createGame"]>[0]>;

/** Where the pages differ from a preset: people expect to be able to say "I got the rest". */
export const USUAL_OPTIONS = { claims: "true" };
export const USUAL_BOT_MILLIS = 900;

/** Takes the seat, or finds it again if this browser has taken it before. Returns its token. */
export async function sitDown(invite: string, seat?: WireSeat): Promise<string> {
  const name = memory.name.get();
  const stored = memory.joining(invite);
  const joining: Joining = stored.get() ?? {
    name,
    playerId: name,
    seat,
    requestId: randomHex(16),
    entropy: [...crypto.getRandomValues(new Uint8Array(32))],
  };
  stored.set(joining);
  try {
    const { token, ticket } = await referee.join(invite, { ...joining, entropy: Uint8Array.from(joining.entropy) });
    memory.ticket(token).set(ticket);
    return token;
  } catch (error) {
    if (error instanceof Refused) stored.set(undefined);
    throw error;
  }
}

async function openTable(terms: Terms, own?: Seat): Promise<void> {
  const hostSeat = own ? wireSeat(own) : WireSeat.UNSPECIFIED;
  const request = { ...terms, hostSeat, pause: true, rematches: true, requestId: randomHex(16) };
  const created = await asCreator((rpc, call) => rpc.createGame(request, call));
  const { gameId, hostToken, spectatorToken, tableInvite } = created;
  memory.hosting(gameId).set({ hostToken, spectatorToken, tableInvite, invites: {} });
  const invite = created.invites.find(({ seat }) => seat === hostSeat);
  location.hash = invite ? await sitDown(invite.code) : hostToken;
}

/** `open` goes to the new table, as the seat `own` or else as its host. Render `trouble`. */
export function useOpening() {
  const action = useAction();
  const again = useRef(() => {});
  const open = (terms: Terms, own?: Seat) => {
    again.current = () => action.run(() => openTable(terms, own));
    again.current();
  };
  const trouble = needsKey(action.error) ? (
    <KeyPrompt onKey={() => again.current()} onClose={action.clear} />
  ) : (
    <Problem error={action.error} />
  );
  return { open, busy: action.busy, failed: !!action.error, clear: action.clear, trouble };
}
