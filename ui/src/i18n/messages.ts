/** Puts Rust's messages into Chinese by their format strings, so that stored ones are too. */

import { ASSEMBLED, MESSAGES } from "./messages.zh";

const PLACEHOLDER = /{[^}]*}/;
const SLOT = /{(\d)([!?]?)}/g;
/** Matching takes more than linear time, so both are bounded. */
const LONGEST = 600;
const DEEPEST = 5;

/** Each with the words around its placeholders. The most telling come first. */
const FORMATS = Object.entries({ ...MESSAGES, ...ASSEMBLED })
  .map(([english, chinese]) => ({ words: english.split(PLACEHOLDER), chinese }))
  .sort((a, b) => b.words.join("").length - a.words.join("").length);

/** Nothing if the message has no entry. What a server or a library said stays as it is. */
export function inChinese(message: string, depth = 0): string | undefined {
  if (message.length > LONGEST || depth > DEEPEST) return undefined;
  for (const { words, chinese } of FORMATS) {
    const values = valuesIn(message, words);
    const filled = values && fill(chinese, values, depth);
    if (filled) return filled;
  }
  return undefined;
}

function valuesIn(message: string, words: string[]): string[] | undefined {
  if (!words.every((part) => message.includes(part))) return undefined;
  const pattern = words.reduce((before, part, at) => {
    const value = at === 0 ? "" : before.endsWith('"') ? '([^"]*)' : "(.*?)";
    return before + value + part.replace(/[^\w ]/g, "\\$&");
  }, "");
  return new RegExp(`^${pattern}$`, "s").exec(message)?.slice(1);
}

function fill(chinese: string, values: string[], depth: number): string | undefined {
  const parts = [...chinese.matchAll(SLOT)].map(([, at, mark]) => {
    const value = values[Number(at)] ?? "";
    if (!mark) return value;
    return inChinese(value, depth + 1) ?? (mark === "?" ? value : undefined);
  });
  return parts.includes(undefined) ? undefined : chinese.replace(SLOT, () => parts.shift() ?? "");
}
