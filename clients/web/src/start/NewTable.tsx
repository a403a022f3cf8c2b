import "./start.css";
import { OnTimeout } from "bid-whist-client";
import { useState } from "preact/hooks";
import { SEAT_WORDS, SEATS, type Seat } from "../cards/names";
import { duration, wireSeat } from "../table/words";
import { Segments, Select } from "../ui/choices";
import { Page } from "../ui/Page";
import { HouseRules, type RulesChoice } from "./HouseRules";
import { NameField } from "./NameField";
import { USUAL_BOT_MILLIS, USUAL_OPTIONS, useOpening } from "./opening";

const SITTERS = [
  ["me", "Me"],
  ["guest", "Invite"],
  ["bot", "Bot"],
] as const;
type Sitter = (typeof SITTERS)[number][0];

const PARTNERS = [
  ["S", "N"],
  ["W", "E"],
] as const;
const TIMEOUTS = [
  [OnTimeout.BOT, "A bot makes that move"],
  [OnTimeout.FORFEIT, "The team loses the game"],
] as const;
const BOT_PAUSES = [
  [2 * USUAL_BOT_MILLIS, "Slowly"],
  [USUAL_BOT_MILLIS, "At an easy pace"],
  [0, "At once"],
] as const;

function spans(none: string, ...seconds: number[]) {
  return [[0, none] as const, ...seconds.map((each) => [each * 1000, duration(each * 1000)] as const)];
}

export function NewTable() {
  const [sitters, setSitters] = useState<Record<Seat, Sitter>>({ S: "me", N: "guest", E: "guest", W: "guest" });
  const [rules, setRules] = useState<RulesChoice>({ preset: "standard", options: USUAL_OPTIONS });
  const [millis, setMillis] = useState(0);
  const [onTimeout, setOnTimeout] = useState(OnTimeout.BOT);
  const [bankMillis, setBankMillis] = useState(0);
  const [timeLimitMillis, setTimeLimitMillis] = useState(0);
  const [botMillis, setBotMillis] = useState(USUAL_BOT_MILLIS);
  const { open, busy, trouble } = useOpening();

  const own = SEATS.find((seat) => sitters[seat] === "me");
  const seat = (place: Seat, sitter: Sitter) =>
    setSitters({ ...sitters, ...(own && sitter === "me" && { [own]: "guest" }), [place]: sitter });
  const submit = (event: Event) => {
    event.preventDefault();
    const bots = SEATS.filter((place) => sitters[place] === "bot").map(wireSeat);
    const clock = millis ? { millis, onTimeout, bankMillis } : undefined;
    open({ ...rules, bots, clock, timeLimitMillis, botMillis }, own);
  };
  return (
    <Page title="Open a table">
      <form id="terms" class="stack" onSubmit={submit}>
        <section class="panel stack">
          <h2>Who plays</h2>
          <div class="partnerships">
            {PARTNERS.map((pair) => (
              <div key={pair[0]} class="stack">
                <h3>{pair.map((place) => SEAT_WORDS[place]).join(" and ")} are partners</h3>
                {pair.map((place) => (
                  <div key={place} class="sitter">
                    <span>{SEAT_WORDS[place]}</span>
                    <Segments
                      label={SEAT_WORDS[place]}
                      choices={SITTERS}
                      value={sitters[place]}
                      onChange={(sitter) => seat(place, sitter)}
                    />
                  </div>
                ))}
              </div>
            ))}
          </div>
          {own ? <NameField /> : <p class="muted">You will run the table and watch, without a seat.</p>}
        </section>
        <section class="panel stack">
          <h2>Rules</h2>
          <HouseRules value={rules} onChange={setRules} />
        </section>
        <section class="panel stack">
          <h2>Time</h2>
          <Select
            label="Clock for each turn"
            choices={spans("No clock", 10, 20, 30, 60, 120, 300)}
            value={millis}
            onChange={setMillis}
          />
          {millis > 0 && (
            <>
              <Select
                label="Reserve for each player"
                choices={spans("None", 30, 60, 120, 300)}
                value={bankMillis}
                onChange={setBankMillis}
              />
              <Select label="When time runs out" choices={TIMEOUTS} value={onTimeout} onChange={setOnTimeout} />
            </>
          )}
          <Select
            label="Last hand after"
            choices={spans("No time limit", 600, 900, 1200, 1500, 1800, 2700, 3600)}
            value={timeLimitMillis}
            onChange={setTimeLimitMillis}
          />
          <Select label="Bots move" choices={BOT_PAUSES} value={botMillis} onChange={setBotMillis} />
        </section>
      </form>
      {trouble}
      <button type="submit" form="terms" class="button primary large" disabled={busy}>
        Open the table
      </button>
    </Page>
  );
}
