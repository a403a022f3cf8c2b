import "./verdict.css";
import type { ComponentChildren } from "preact";
import { SEAT_WORDS, SEATS } from "../cards/names";
import type { Issue } from "./case";
import { type Answering, Questions } from "./Questions";
import { Sentence } from "./Sentence";
import type { Case, Position } from "./schema";

/** So that the ruling and the table stay within reach, however much is wrong. */
const IN_SIGHT = 3;

interface Props {
  shown: Case;
  /** Left out on paper, where every issue is listed. */
  onShow?: (position: Position) => void;
  /** Left out where nothing can judge the record again. */
  answering?: Answering;
  /** What the reader can do about it. */
  children?: ComponentChildren;
}

export function Verdict({ shown, onShow, answering, children }: Props) {
  const { verdict, findings, openPlays, questions, outcome } = shown;
  const unread = shown.unread.filter(({ line }) => !questions.some((asked) => asked.line === line));
  const ruled = shown.rows.flatMap(({ number, rulings }) => rulings.map((text) => ({ number, text })));
  const doubts = verdict === "unproved" ? shown.unchecked : [];
  const issue = (each: Issue, at: number) => <IssueItem key={at} issue={each} shown={shown} onShow={onShow} />;
  const most = onShow ? IN_SIGHT : Infinity;
  return (
    <section class={`panel verdict ${verdict}`}>
      <header>
        <p class="verdict-word">{verdict.charAt(0).toUpperCase() + verdict.slice(1)}</p>
        <h1 tabIndex={-1}>{shown.headline}</h1>
      </header>
      {outcome.length > 0 && <p class="verdict-outcome">{outcome.join(" ")}</p>}
      {questions.length > 0 ? (
        <Questions questions={questions} answering={answering} />
      ) : (
        <Few class="findings" most={most} items={findings.map(issue)} />
      )}
      <Few
        class="rulings"
        most={most}
        items={ruled.map(({ number, text }, at) => (
          <li key={at}>
            <b>Ruling{shown.rows.length > 1 && ` on hand ${number}`}: </b>
            <Sentence text={text} names={shown.named} />
          </li>
        ))}
      />
      <Few class="open-plays" most={most} heading="Not proved" items={openPlays.map(issue)} />
      <Few class="doubts" most={most} heading="Not checked" items={doubts.map((text) => <li key={text}>{text}</li>)} />
      <Few
        class="unread"
        most={most}
        heading="Not read, so it changed nothing"
        items={unread.map(({ line, text }, at) => (
          <li key={at}>
            <span class="muted">Line {line}: </span>
            <q>
              <bdi>{text}</bdi>
            </q>
          </li>
        ))}
      />
      {children}
      <About shown={shown} />
    </section>
  );
}

function Few(props: { class: string; most: number; heading?: string; items: ComponentChildren[] }) {
  const { items, heading } = props;
  const most = items.length === props.most + 1 ? items.length : props.most;
  if (items.length === 0) return null;
  return (
    <div class={`verdict-points ${props.class}`}>
      {heading && <h2>{heading}</h2>}
      <ul>{items.slice(0, most)}</ul>
      {items.length > most && (
        <details>
          <summary>{items.length - most} more</summary>
          <ul>{items.slice(most)}</ul>
        </details>
      )}
    </div>
  );
}

function IssueItem({ issue, shown, onShow }: Props & { issue: Issue }) {
  const { message, at } = issue;
  const places = { Hand: issue.hand, Trick: issue.trick, Entry: issue.seq, Line: issue.line, Rule: issue.rule };
  const where = Object.entries(places).flatMap(([name, value]) => (value ? `${name} ${value}` : []));
  return (
    <li>
      <div>
        <p class="message">{shown.kind ? <Sentence text={message} names={shown.named} /> : message}</p>
        {shown.kind && <p class="muted where">{where.join(" · ")}</p>}
      </div>
      {at && onShow && (
        <button type="button" class="button" onClick={() => onShow(at)}>
          Show<span class="spoken"> {where.slice(0, 2).join(", ")} on the table</span>
        </button>
      )}
    </li>
  );
}

function About({ shown: { kind, title, file, game, rules, players, unread } }: { shown: Case }) {
  const facts = [
    [kind === "log" ? "Game " : "", unread.some(({ text }) => text === title) ? "" : title],
    ["", file],
    ["Game ", game && `${game.number} of ${game.of}`],
    ["Rules: ", rules?.name],
    ...SEATS.map((seat) => [`${SEAT_WORDS[seat]}: `, players[seat]]),
  ].filter(([, text]) => text);
  if (facts.length === 0) return null;
  return (
    <p class="muted verdict-about">
      {facts.map(([label, text], at) => (
        <span key={at}>
          {label}
          <bdi>{text}</bdi>
        </span>
      ))}
    </p>
  );
}
