/** The server's refusal of a set of rules, moved to the question that it is about and put in the form's words. */
import type { OptionQuestion } from "bid-whist-client";

export interface Fault {
  option: string;
  words: string;
}

/** A refusal starts with the option at fault, and names options as a rules file does: `max_hands`, `kitty = false`. */
export function faultIn(error: unknown, questions: OptionQuestion[], given: Record<string, string>): Fault | undefined {
  const message = error instanceof Error ? error.message : "";
  const asked = (name: string) => questions.find(({ option }) => option === name);
  const question = asked(message.split(" ")[0] ?? "");
  if (!question) return undefined;

  const { option, answers, lowest, highest } = question;
  const typed = given[option] ?? question.value;
  if (answers.length === 0 && !(/^\d+$/.test(typed) && lowest <= +typed && +typed <= highest)) {
    return { option, words: `Enter a whole number from ${lowest} to ${highest}.` };
  }
  const words = message.replace(/(\w+) = ([\w-]+)|^\w+|\w+_\w+/g, (found, name = found, value?: string) => {
    const named = asked(name);
    if (!named) return found;
    const label = `“${withoutAside(named.text)}”`;
    const answer = named.answers.find((each) => each.value === value);
    return value ? `${label} set to ${answer ? `“${withoutAside(answer.text)}”` : value}` : label;
  });
  return { option, words };
}

function withoutAside(text: string): string {
  return text.replace(/ \(.*\)/, "");
}
