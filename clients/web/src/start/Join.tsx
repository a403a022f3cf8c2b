import "./start.css";
import { GameState, type GetInvitationResponse, type Seat as WireSeat } from "bid-whist-client";
import { useEffect, useState } from "preact/hooks";
import { SEAT_WORDS } from "../cards/names";
import { addressOf } from "../credentials";
import { memory } from "../memory";
import { referee } from "../server";
import { Lost, WayOut } from "../table/Lost";
import { Terms } from "../table/Terms";
import { letter, wireSeat } from "../table/words";
import { useAction, usePolled } from "../ui/hooks";
import { Page } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { isolated, printable } from "../ui/printable";
import { NameField } from "./NameField";
import { sitDown } from "./opening";
import { Partnerships } from "./Partnerships";

type Invitation = GetInvitationResponse;

/** Opening an invitation does not use it up, since chat programs open links to preview them. */
export function Join({ invite }: { invite: string }) {
  const { run, busy, error } = useAction();
  const { value: invitation, error: refusal } = usePolled(() => referee.invitation(invite));
  const [returning] = useState(() => !!memory.joining(invite).get());
  const join = (seat?: WireSeat) => run(async () => location.replace(`#${await sitDown(invite, seat)}`));
  useEffect(() => {
    if (returning) join();
  }, []);

  if (refusal) return <Lost error={refusal} />;
  if (!invitation || (returning && !error)) return <Page title="Finding your table…" />;
  // While the call is under way, the last seat may have gone to this very player.
  if (invitation.freeSeats.length === 0 && !busy) return <NoSeat invitation={invitation} />;
  return <SeatForm invitation={invitation} busy={busy} error={error} onJoin={join} />;
}

function nameAt({ players }: Invitation, seat: WireSeat): string | undefined {
  const player = players.find((each) => each.seat === seat);
  return player && (player.bot ? "A bot" : isolated(printable(player.name.trim())) || "Somebody");
}

interface FormProps {
  invitation: Invitation;
  busy: boolean;
  error: unknown;
  onJoin(seat?: WireSeat): void;
}

function SeatForm({ invitation, busy, error, onJoin }: FormProps) {
  const { freeSeats, hostSeat, players } = invitation;
  const [picked, pick] = useState<WireSeat>();
  const chosen = freeSeats.find((seat) => seat === picked) ?? (freeSeats.length === 1 ? freeSeats[0] : undefined);
  const host = players.some(({ seat, name }) => seat === hostSeat && name.trim()) && nameAt(invitation, hostSeat);
  const submit = (event: Event) => {
    event.preventDefault();
    onJoin(chosen);
  };
  return (
    <Page title={host ? `${host} invites you to play` : "You are invited to play"}>
      <OwnSeat invitation={invitation} />
      <form class="panel stack" onSubmit={submit}>
        <p>
          {freeSeats.length > 1
            ? "Pick a seat at this game of Bid Whist, or just sit down to take any that is free."
            : `The ${SEAT_WORDS[letter(chosen ?? 0) ?? "N"]} seat is kept for you at a game of Bid Whist.`}
        </p>
        <Partnerships>
          {(place) => {
            const seat = wireSeat(place);
            const free = freeSeats.includes(seat);
            return (
              <label class="place-card">
                <input
                  type="radio"
                  name="seat"
                  disabled={!free}
                  checked={seat === chosen}
                  onChange={() => pick(seat)}
                />
                <strong>{SEAT_WORDS[place]}</strong>{" "}
                <span>
                  {nameAt(invitation, seat) ?? (free ? "Free" : "Kept for somebody")}
                  {seat === hostSeat && <span class="muted"> (host)</span>}
                </span>
              </label>
            );
          }}
        </Partnerships>
        <NameField />
        <Problem error={error} />
        <button type="submit" class="button primary large" disabled={busy}>
          Sit down
        </button>
      </form>
      <details class="panel" open>
        <summary>The rules of this table</summary>
        <Terms view={invitation} />
      </details>
    </Page>
  );
}

function NoSeat({ invitation }: { invitation: Invitation }) {
  const over = invitation.state === GameState.ENDED;
  const full = invitation.players.length === 4;
  return (
    <Page title={over ? "This game is over" : full ? "This table is full" : "This invitation has been used"}>
      <OwnSeat invitation={invitation} />
      {!over && (
        <p>
          If one of the seats is yours, open the table's menu on the device where you sat down, and choose{" "}
          <em>Use another device</em>. Otherwise ask the host for a new link.
        </p>
      )}
      <WayOut />
    </Page>
  );
}

/** For a host who opens the link that they sent. */
function OwnSeat({ invitation: { gameId } }: { invitation: Invitation }) {
  const visit = memory.visits.get().find(({ token }) => token.startsWith(`seat_${gameId}`));
  if (!visit) return null;
  return (
    <a class="visit" href={`#${addressOf(visit.token)}`}>
      You already have a seat here. Go back to it
    </a>
  );
}
