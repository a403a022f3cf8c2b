import "./start.css";
import { Seat } from "bid-whist-client";
import { useState } from "preact/hooks";
import { Card } from "../cards/Card";
import { memory } from "../memory";
import { useMayCreate } from "../server";
import { Button } from "../ui/Button";
import { useTitle } from "../ui/hooks";
import { RuleSheet } from "./HouseRules";
import { OperatorEntrance } from "./OperatorEntrance";
import { USUAL_BOT_MILLIS, USUAL_OPTIONS, useOpening } from "./opening";
import { Visits } from "./Visits";

export function Start() {
  useTitle("Bid Whist");
  const { open, busy, trouble } = useOpening();
  const mayCreate = useMayCreate();
  const [, noteKey] = useState(0);
  const visits = memory.visits.get();
  const play = () =>
    open(
      {
        options: USUAL_OPTIONS,
        bots: [Seat.NORTH, Seat.EAST, Seat.WEST],
        botMillis: Math.round(USUAL_BOT_MILLIS * memory.pace.get()),
      },
      "S",
    );
  return (
    <main>
      <div class="hero">
        <div class="hero-cards" aria-hidden="true">
          {["JD", "QC", "KH", "AS", "BJ"].map((card) => (
            <Card key={card} card={card} />
          ))}
        </div>
        <h1>Bid Whist</h1>
        <p>Pull up a chair. The referee deals, keeps score and proves every shuffle.</p>
        {mayCreate && (
          <Button kind="primary" disabled={busy} onClick={play}>
            Play against bots
          </Button>
        )}
        {mayCreate === false && (
          <p>Tables here are by invitation. To play or watch, open the link that you were sent.</p>
        )}
        {trouble}
      </div>
      <div class="page">
        <Visits title="Back to your table" visits={visits.filter(({ result }) => !result)} />
        {mayCreate && (
          <div class="doors">
            <a class="panel" href="#new">
              <h2>Open a table</h2>
              <p>Pick your house rules, and invite friends with a link or a QR code.</p>
            </a>
            <a class="panel" href="#desk">
              <h2>Settle a hand</h2>
              <p>Did somebody renege? Tap in the books, or bring a record, and get a ruling.</p>
            </a>
            <a class="panel" href="#pad">
              <h2>Keep score</h2>
              <p>Playing with real cards? Tap in each bid and its books, and the referee adds up.</p>
            </a>
            <a class="panel" href="#standings">
              <h2>Standings</h2>
              <p>Bring an evening's score sheets, and see who won.</p>
            </a>
          </div>
        )}
        <Visits title="Finished games" visits={visits.filter(({ result }) => result)} />
        <details class="panel">
          <summary>How to play</summary>
          <RuleSheet rules={{ preset: "", options: USUAL_OPTIONS }} />
        </details>
        {mayCreate === false && <OperatorEntrance onKey={() => noteKey((count) => count + 1)} />}
      </div>
    </main>
  );
}
