export const plain = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether each of the `words` is in one of the texts, whatever its case, accents or width. */
export function matches(words: string, ...texts: string[]): boolean {
  const whole = plain(texts.join("\n"));
  return plain(words)
    .split(/\s+/)
    .every((word) => whole.includes(word));
}
