import { addressOf } from "../credentials";
import type { Visit } from "../memory";

const WHEN = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });

/** Tables that this browser has been at. */
export function Visits({ title, visits }: { title: string; visits: Visit[] }) {
  if (visits.length === 0) return null;
  return (
    <section class="panel stack" aria-label={title}>
      <h2>{title}</h2>
      {visits.map(({ token, words, result, time }) => (
        <a key={token} class="visit" href={`#${addressOf(token)}`}>
          <span>
            {result ?? words} {result && <small>{words}</small>}
          </span>{" "}
          <span class="muted">{WHEN.format(time)}</span>
        </a>
      ))}
    </section>
  );
}
