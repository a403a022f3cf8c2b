import "./start.css";
import type { OptionQuestion } from "bid-whist-client";
import { useId } from "preact/hooks";
import { referee } from "../server";
import { Select } from "../ui/choices";
import { useAnswer } from "../ui/hooks";
import { Problem } from "../ui/Problem";

/** A preset, and the options that differ from it. */
export interface RulesChoice {
  preset: string;
  options: Record<string, string>;
}

/** The server's words for these rules, or why they do not go together. */
export function useRules({ preset, options }: RulesChoice) {
  return useAnswer(
    () => referee.call((rpc, call) => rpc.describeRules({ preset, options }, call)),
    [preset, JSON.stringify(options)],
  );
}

export function RuleSheet({ rules }: { rules: RulesChoice }) {
  const { value, error } = useRules(rules);
  if (error) return <Problem error={error} />;
  return (
    <dl class="rule-sheet">
      {value?.sheet.map(({ title, text }) => (
        <div key={title}>
          <dt>{title}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Every word and value here is the server's. Changed options stay when another preset is picked. */
export function HouseRules({ value, onChange }: { value: RulesChoice; onChange(value: RulesChoice): void }) {
  const group = useId();
  const { value: offered } = useRules({ preset: value.preset, options: {} });
  const { error } = useRules(value);
  if (!offered) return <Problem error={error} />;

  const answer = ({ option, value: usual }: OptionQuestion, given: string) => {
    const { [option]: _, ...others } = value.options;
    onChange({ ...value, options: given === usual ? others : { ...others, [option]: given } });
  };
  const topics = [...new Set(offered.questions.map(({ topic }) => topic))];
  return (
    <div class="stack">
      <fieldset class="presets" aria-label="Preset">
        {offered.presets.map(({ name, title, text }) => (
          <label key={name}>
            <input
              type="radio"
              name={group}
              value={name}
              checked={name === value.preset}
              onChange={() => onChange({ ...value, preset: name })}
            />
            <strong>{title}</strong>
            <span class="muted">{text}</span>
          </label>
        ))}
      </fieldset>
      <details>
        <summary>House rules</summary>
        {topics.map((topic) => (
          <fieldset key={topic} class="topic stack">
            <legend>{topic}</legend>
            {offered.questions
              .filter((question) => question.topic === topic)
              .map((question) => (
                <Question
                  key={question.option}
                  question={question}
                  value={value.options[question.option] ?? question.value}
                  onChange={(given) => answer(question, given)}
                />
              ))}
          </fieldset>
        ))}
      </details>
      <Problem error={error} />
      {!error && (
        <details>
          <summary>Read these rules in full</summary>
          <RuleSheet rules={value} />
        </details>
      )}
    </div>
  );
}

function Question({
  question,
  value,
  onChange,
}: {
  question: OptionQuestion;
  value: string;
  onChange(value: string): void;
}) {
  const { text, answers, lowest, highest } = question;
  if (answers.length > 0) {
    return (
      <Select
        label={text}
        choices={answers.map((each) => [each.value, each.text] as const)}
        value={value}
        onChange={onChange}
      />
    );
  }
  return (
    <label class="field">
      {text}
      <input
        type="number"
        inputmode="numeric"
        required
        min={lowest}
        max={highest}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}
