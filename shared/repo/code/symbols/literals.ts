/** The text between a string's quotes, without the escapes that only its choice of quote needed. */
export function unescapeQuotes(content: string): string {
  return content.replace(/\\(.)/gs, (escape, character: string) =>
    `'"`.includes(character) ? character : escape,
  );
}

export const quoted = (content: string): string => `"${content.replaceAll('"', '\\"')}"`;

/** Gives the same spelling for `0XFF` and `0xff`, or for `.50E+3` and `0.5e3`. But `1.0` stays different from `1`. */
export function numberText(text: string): string {
  const lower = text.toLowerCase();
  if (lower.startsWith('0x')) return lower;
  return lower
    .replace(/^\./, '0.')
    .replace(/\.([\d_]*)/, (_, digits: string) => `.${digits.replace(/0+$/, '') || '0'}`)
    .replace(/e\+?(-?)0*(?=\d)/, 'e$1');
}
