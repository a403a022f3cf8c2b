import "./start.css";
import type { OptionQuestion } from "bid-whist-client";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { referee } from "../server";
import { Select, type Validity } from "../ui/choices";
import { useAnswer } from "../ui/hooks";
import { Problem } from "../ui/Problem";
import { faultIn } from "./faults";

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

interface Props {
  value: RulesChoice;
  onChange(value: RulesChoice): void;
}

/** Every word and value here is the server's. Changed options stay when another preset is picked. */
export function HouseRules({ value, onChange }: Props) {
  const group = useId();
  const { value: offered } = useRules({ preset: value.preset, options: {} });
  const { error } = useRules(value);
  const fault = offered && faultIn(error, offered.questions, value.options);
  const questions = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (fault && questions.current) questions.current.open = true;
  }, [fault?.words]);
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
      <details ref={questions}>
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
                  fault={fault?.option === question.option ? fault.words : undefined}
                  onChange={(given) => answer(question, given)}
                />
              ))}
          </fieldset>
        ))}
      </details>
      {!fault && <Problem error={error} />}
      {!error && (
        <details>
          <summary>Read these rules in full</summary>
          <RuleSheet rules={value} />
        </details>
      )}
    </div>
  );
}

/** `HouseRules`, folded under the rules' name. */
export function FoldedRules({ value, onChange }: Props) {
  return (
    <details>
      <summary>
        Rules: {value.preset}
        {Object.keys(value.options).length > 0 && ", with house rules"}
      </summary>
      <HouseRules value={value} onChange={onChange} />
    </details>
  );
}

interface QuestionProps {
  question: OptionQuestion;
  value: string;
  fault?: string;
  onChange(value: string): void;
}

function Question({ question: { text, answers, lowest, highest }, value, fault, onChange }: QuestionProps) {
  const id = useId();
  const validity: Validity = fault ? { "aria-invalid": true, "aria-describedby": id } : {};
  return (
    <>
      {answers.length > 0 ? (
        <Select
          {...validity}
          label={text}
          choices={answers.map((each) => [each.value, each.text] as const)}
          value={value}
          onChange={onChange}
        />
      ) : (
        <label class="field">
          {text}
          <input
            {...validity}
            type="number"
            inputmode="numeric"
            required
            min={lowest}
            max={highest}
            value={value}
            onInput={(event) => onChange(event.currentTarget.value)}
            // People press Enter to finish a number, not the whole form.
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        </label>
      )}
      {fault && (
        <div id={id}>
          <Problem error={fault} />
        </div>
      )}
    </>
  );
}
