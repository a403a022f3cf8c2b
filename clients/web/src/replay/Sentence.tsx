import { cardWords, isJoker, rankSign } from "../cards/names";

const CARD_OR_RULE = /(\b[AKQJT2-9][SHDC]\b|\b[BL]J\b|\[[A-Z]+-\d+\])/;
const SIGNS: Record<string, string> = { S: "♠", H: "♥", D: "♦", C: "♣" };

/** A sentence of the report, with its cards as players write them. It can still be copied as text. */
export function Sentence({ text, names }: { text: string; names: readonly string[] }) {
  const named = names.flatMap((name) => name.split(/\W/));
  return (
    <>
      {text.split(CARD_OR_RULE).map((part, at) => {
        if (at % 2 === 0 || named.includes(part)) return part;
        if (isJoker(part)) return <b key={at}>{cardWords(part)}</b>;
        if (part.startsWith("[")) {
          return (
            <small key={at} class="muted rule-id">
              Rule {part.slice(1, -1)}
            </small>
          );
        }
        return (
          <b key={at} class={`said-card said-${part.charAt(1)}`} title={cardWords(part)}>
            {rankSign(part)}
            {SIGNS[part.charAt(1)]}
            {"\ufe0e"}
          </b>
        );
      })}
    </>
  );
}
