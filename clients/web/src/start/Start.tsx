import "./start.css";
import { useState } from "preact/hooks";
import { Card } from "../cards/Card";
import { memory } from "../memory";
import { useMayCreate } from "../server";
import { useTitle } from "../ui/hooks";
import { AgainstBots, useBotRules } from "./AgainstBots";
import { RuleSheet } from "./HouseRules";
import { OperatorEntrance } from "./OperatorEntrance";
import { Visits } from "./Visits";

export function Start() {
  useTitle("Bid Whist");
  const choice = useBotRules();
  const mayCreate = useMayCreate();
  const [, noteKey] = useState(0);
  const visits = memory.visits.get();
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
        {mayCreate && <AgainstBots {...choice} />}
        {mayCreate === false && (
          <p>Tables here are by invitation. To play or watch, open the link that you were sent.</p>
        )}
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
          <RuleSheet rules={choice.rules} />
        </details>
        {mayCreate === false && <OperatorEntrance onKey={() => noteKey((count) => count + 1)} />}
      </div>
    </main>
  );
}
