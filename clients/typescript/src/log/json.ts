// The JSON of a log (LOG-1): read strictly, written canonically.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const MOST_CHARACTERS = 16_384;
const MOST_DEPTH = 16;
const TOKEN = /"(?:[^"\\]|\\.)*"|[-\d][-+.\deE]*|true|false|[[\]{}:]/g;
const INTEGER = /^(?:0|-?[1-9]\d*)$/;

/** Parses one line. Throws a SyntaxError for whatever two readers could understand differently. */
export function parse(line: string): Json {
  if (line.length > 2 * MOST_CHARACTERS || [...line].length > MOST_CHARACTERS) {
    throw new SyntaxError(`the line is longer than ${MOST_CHARACTERS} characters`);
  }
  const value: Json = JSON.parse(line);

  // JSON.parse hides repeated keys and the spelling of numbers, so the valid text is read once more.
  const open: Set<string>[] = [];
  let text = "";
  for (const [token] of line.matchAll(TOKEN)) {
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MOST_DEPTH) throw new SyntaxError(`nesting is deeper than ${MOST_DEPTH}`);
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (token === ":") {
      const keys = open.at(-1)!;
      if (keys.has(text)) throw new SyntaxError(`the key "${text}" is repeated`);
      keys.add(text);
    } else if (token.startsWith('"')) {
      text = JSON.parse(token);
      if (/\p{Surrogate}/u.test(text)) throw new SyntaxError("a string holds a lone surrogate");
    } else if (token !== "true" && token !== "false" && !(INTEGER.test(token) && token.length <= 15)) {
      throw new SyntaxError(`${token} is not an integer of at most 15 characters`);
    }
  }
  return value;
}

/** RFC 8785, for the values that a log can hold. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}

export function same(one: unknown, other: unknown): boolean {
  return canonical(one) === canonical(other);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
