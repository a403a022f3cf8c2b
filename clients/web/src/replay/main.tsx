/** The page that `referee audit --html` writes. Its address always names the step in view. */

import "../ui/theme.css";
import { render } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { fragment, placeIn } from "./place";
import { Reports } from "./Reports";
import type { Case } from "./schema";

/** Safari refuses more than a few changes of address a second. */
const SETTLE_MILLIS = 300;

function ReportPage({ cases }: { cases: Case[] }) {
  const [first] = useState(() => placeIn(cases, location.hash));
  const [place, setPlace] = useState(first);
  const [copied, setCopied] = useState("");
  const link = fragment(place);

  useLayoutEffect(() => {
    const follow = () => setPlace(placeIn(cases, location.hash));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [cases]);
  useEffect(() => {
    if (place === first) return;
    const timer = setTimeout(() => history.replaceState(null, "", link), SETTLE_MILLIS);
    return () => clearTimeout(timer);
  }, [place, first, link]);

  function copy(event: MouseEvent) {
    if (!navigator.clipboard) return; // the link is followed instead, which puts it in the address bar
    event.preventDefault();
    navigator.clipboard.writeText(new URL(link, location.href).href).then(
      () => setCopied(link),
      () => location.replace(link),
    );
  }

  return (
    <main class="report-page">
      <Reports
        cases={cases}
        place={place}
        onPlace={setPlace}
        link={
          <a class="step-link" href={link} onClick={copy} aria-live="polite">
            {copied === link ? "Copied" : "Copy link"}
          </a>
        }
      />
      <footer class="muted">
        Bid Whist referee. This page works offline, and holds every card that the file holds.
      </footer>
    </main>
  );
}

const cases = JSON.parse(document.getElementById("cases")?.textContent ?? "[]");
const root = document.createElement("div");
render(<ReportPage cases={cases} />, root);
document.getElementById("preview")?.replaceWith(root);
