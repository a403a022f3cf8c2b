import type { Case } from "./schema";

/** What is proved, what is not, and what was assumed. */
export function Grounds({ shown: { proved, unchecked, notes } }: { shown: Case }) {
  const lists = [
    ["Proved", "proved", proved],
    ["Not checked", "unchecked", unchecked],
    ["Notes", "notes", notes],
  ] as const;
  return (
    <div class="grounds">
      {lists.map(
        ([heading, kind, items]) =>
          items.length > 0 && (
            <section key={kind} class={`panel ${kind}`}>
              <h2>{heading}</h2>
              <ul>
                {items.map((item, at) => (
                  <li key={at}>{item}</li>
                ))}
              </ul>
            </section>
          ),
      )}
    </div>
  );
}

export function RuleSheet({ sheet }: { sheet: readonly string[] }) {
  return (
    <details class="panel applied-rules">
      <summary>The rules that were applied</summary>
      <dl>
        {sheet.map((part) => {
          const [topic, ...words] = part.split(" ");
          return (
            <div key={topic}>
              <dt>{topic}</dt>
              <dd>{words.join(" ")}</dd>
            </div>
          );
        })}
      </dl>
    </details>
  );
}
