import "./start.css";
import type { Table, View } from "bid-whist-client";
import { useState } from "preact/hooks";
import { SEAT_WORDS, type Seat } from "../cards/names";
import { type Hosting, memory } from "../memory";
import { randomHex, referee } from "../server";
import { absenceWords, coverBy, isAbsent } from "../table/absence";
import { letter, nameOf, playerAt, teamOf, wireSeat } from "../table/words";
import { Button } from "../ui/Button";
import { useAction } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/Problem";
import { Invitation } from "./Invitation";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

interface Props {
  table: Table;
  view: View;
  hosting?: Hosting;
  /** Whether the empty seats wait for the players of the game before. */
  rematch?: boolean;
}

/** Who has sat down and, for the host, the invitations and what may be done about each seat. */
export function Seats(props: Props) {
  const { view, hosting } = props;
  return (
    <>
      {hosting && !view.hosted && LOOPBACK.test(location.hostname) && (
        <p class="muted">
          These links work only on this computer. To let phones on your Wi-Fi in, start the referee with{" "}
          <code>--web 0.0.0.0:8080 --insecure --open</code> and open it by this computer's network address.
        </p>
      )}
      <div class="seats">
        {(["S", "N", "W", "E"] as const).map((seat) => (
          <SeatCard key={seat} seat={seat} {...props} />
        ))}
        {hosting?.spectatorToken && (
          <section class="seat-card stack" aria-label="Spectators">
            <div>
              <h2>Spectators</h2>
              <p class="muted">Any number may watch. They see no hidden card.</p>
            </div>
            <Invitation credential={hosting.spectatorToken} whose="spectators" />
          </section>
        )}
      </div>
    </>
  );
}

function Sitter({ seat, view, rematch }: Pick<Props, "view" | "rematch"> & { seat: Seat }) {
  const player = playerAt(view, seat);
  const wire = wireSeat(seat);
  if (!player) {
    const invited = rematch && !view.replaced.includes(wire);
    return <p class="muted">{invited ? "Has not accepted yet" : "Waiting for a player"}</p>;
  }
  if (isAbsent(view, wire)) return <p class="absent">{absenceWords(view, wire)}</p>;
  const name = `${player.name ? nameOf(view, seat) : "Somebody"}${wire === view.hostSeat ? ", the host," : ""}`;
  const state = view.away.includes(wire) ? "is away" : rematch ? "has accepted" : "has sat down";
  return (
    <p class="seated">
      <Icon name="check" /> {wire === view.seat ? "You are here" : player.bot ? "A bot plays" : `${name} ${state}`}
    </p>
  );
}

function SeatCard({ seat, table, view, hosting, rematch }: Props & { seat: Seat }) {
  const { run, busy, error } = useAction();
  const [invite, setInvite] = useState(hosting?.invites[seat]);
  const player = playerAt(view, seat);
  const replaced = view.replaced.filter((each) => letter(each) === seat).length;
  const own = letter(view.seat) === seat;
  const partner = view.seat > 0 && !own && teamOf(view.seat) === teamOf(wireSeat(seat));
  const person = player && !player.bot;
  const away = view.away.includes(wireSeat(seat));

  const playing = view.handNumber > 0 && !view.end;
  const cover = playing && isAbsent(view, wireSeat(seat)) && coverBy(table, view, hosting);
  const byTableLink = !player && !playing && !replaced && hosting?.tableInvite;

  const replace = (host: Hosting, bot: boolean) =>
    run(async () => {
      const request = { seat: wireSeat(seat), bot, requestId: randomHex(16) };
      const { invite: code } = await referee.call((rpc, call) => rpc.replaceSeat(request, call), host.hostToken);
      const fresh = code ? { code, replaced: replaced + 1 } : undefined;
      const stored = memory.hosting(view.gameId);
      stored.set({ ...host, invites: { ...stored.get()?.invites, [seat]: fresh } });
      setInvite(fresh);
    });
  const setAway = (host: Hosting, away: boolean) =>
    run(() => referee.table(host.hostToken).setAway(away, wireSeat(seat)));
  const warning = person && `${nameOf(view, seat)} will lose the seat, and whoever takes it will see its cards.`;
  return (
    <section class="seat-card stack" aria-label={SEAT_WORDS[seat]}>
      <div>
        <h2>
          {SEAT_WORDS[seat]} {partner && <small class="muted">your partner</small>}
        </h2>
        <Sitter seat={seat} view={view} rematch={rematch} />
      </div>
      {!player && invite?.replaced === replaced && <Invitation credential={invite.code} whose={SEAT_WORDS[seat]} />}
      {cover && (
        <Button kind="primary" disabled={busy} onClick={() => run(() => cover(wireSeat(seat)))}>
          Let a bot cover
        </Button>
      )}
      {hosting && !own && !view.end && (
        <div class="row seat-deeds">
          {person && playing && !cover && (
            <Button disabled={busy} onClick={() => setAway(hosting, !away)}>
              {away ? "Mark as back" : "Let a bot cover"}
            </Button>
          )}
          {!player?.bot && (
            <Button disabled={busy} warning={warning} onClick={() => replace(hosting, true)}>
              Give to a bot
            </Button>
          )}
          {!view.hosted && !byTableLink && (
            <Button disabled={busy} warning={warning} onClick={() => replace(hosting, false)}>
              Invite anew
            </Button>
          )}
        </div>
      )}
      <Problem error={error} />
    </section>
  );
}
