/** A stranger's text, with whatever could break the line or turn the text around it spelt out. */
export function printable(text: string): string {
  // The joiners stay: Persian words and many emoji are written with them.
  return text.replace(
    /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu,
    (found) => `\\u${found.codePointAt(0)?.toString(16).padStart(4, "0")}`,
  );
}

/** A name for use inside a sentence, where one written right to left must not reorder its neighbours. */
export function isolated(name: string): string {
  return /[^ -\u04ff]/.test(name) ? `\u2068${name}\u2069` : name;
}
