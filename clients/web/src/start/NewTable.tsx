import "./start.css";
import { useState } from "preact/hooks";
import { SEAT_WORDS, type Seat } from "../cards/names";
import { memory } from "../memory";
import { Button } from "../ui/Button";
import { Check, Segments } from "../ui/choices";
import { Page } from "../ui/Page";
import { Problem } from "../ui/Problem";
import { type Form, ownSeat, type Sitter, termsOf, USUAL_FORM } from "./form";
import { HouseRules, useRules } from "./HouseRules";
import { NameField } from "./NameField";
import { useOpening } from "./opening";
import { Partnerships } from "./Partnerships";
import { TimeFields } from "./TimeFields";

const SITTERS = [
  ["me", "Me"],
  ["guest", "Invite"],
  ["bot", "Bot"],
] as const;

export function NewTable() {
  const [last] = useState<Form>(() => ({ ...USUAL_FORM, ...memory.form.get() }));
  const [form, setForm] = useState(last);
  const { open, busy, failed, clear, trouble } = useOpening();
  const badRules = !!useRules(form.rules).error;
  const own = ownSeat(form);

  const change = (changes: Partial<Form>) => {
    clear();
    setForm({ ...form, ...changes });
  };
  const seat = (place: Seat, sitter: Sitter) =>
    change({ sitters: { ...form.sitters, ...(own && sitter === "me" && { [own]: "guest" }), [place]: sitter } });
  const submit = (event: Event) => {
    event.preventDefault();
    document.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
    memory.form.set(form);
    open(termsOf(form), own);
  };
  return (
    <Page title="Open a table">
      {JSON.stringify(last) !== JSON.stringify(USUAL_FORM) && (
        <div class="row">
          <p class="muted">This form starts from your last table.</p>
          <Button onClick={() => change(USUAL_FORM)}>Use the usual terms</Button>
        </div>
      )}
      <form id="terms" class="stack" onSubmit={submit}>
        <section class="panel stack">
          <h2>Who plays</h2>
          <Partnerships>
            {(place) => (
              <div class="sitter">
                <span>{SEAT_WORDS[place]}</span>
                <Segments
                  label={SEAT_WORDS[place]}
                  choices={SITTERS}
                  value={form.sitters[place]}
                  onChange={(sitter) => seat(place, sitter)}
                />
              </div>
            )}
          </Partnerships>
          {own ? <NameField /> : <p class="muted">You will run the table and watch, without a seat.</p>}
        </section>
        <section class="panel stack">
          <h2>Rules</h2>
          <HouseRules value={form.rules} onChange={(rules) => change({ rules })} />
        </section>
        <section class="panel stack">
          <h2>Time and hints</h2>
          <TimeFields form={form} change={change} />
          <Check value={form.hints} onChange={(hints) => change({ hints })}>
            Players may ask for hints
          </Check>
        </section>
      </form>
      {failed && badRules ? <Problem error="One of the rules above needs changing first." /> : trouble}
      <button type="submit" form="terms" class="button primary large" disabled={busy}>
        Open the table
      </button>
    </Page>
  );
}
