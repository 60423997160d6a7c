import type { Language } from "@/api";

import { CHINESE } from "./errors.zh";
import { inChinese } from "./messages";

export interface Coded {
  code: string;
  message: string;
  hint: string;
}

/** In place of hints that are written for the command line. */
const WINDOW_HINTS = new Map([
  ["model.not_chosen", "Choose one in Settings."],
  ["library.not_downloaded", "Download it in Settings."],
  ["fact.not_found", "It has been forgotten already."],
  ["secret.pasted", "Save it under Secrets in Settings, and write its name in its place."],
  ["secret.not_found", "Save it under Secrets in Settings."],
]);

interface Explanation {
  what: string;
  hint: string;
  /** The files or columns that a message without a translation names. */
  detail?: string;
  /** Rust's English, where `what` says less. */
  original?: string;
}

export function explain({ code, message, hint }: Coded, language: Language): Explanation {
  const known = language === "zh" && CHINESE.get(code);
  if (!known) return { what: asSentence(message), hint: WINDOW_HINTS.get(code) ?? hint };

  const [what, advice] = known;
  const [specific, options = ""] = [inChinese(message), inChinese(hint)];
  if (specific) return { what: specific, hint: advice + options };
  const names = [...message.matchAll(/"([^"]+)"/g)].map(([, name = ""]) => `“${name}”`);
  const detail = names.length > 0 ? `涉及${names.join("、")}` : undefined;
  return { what, hint: advice + options, detail, original: `${asSentence(message)} ${hint}` };
}

/** A message may begin with an address or a file's name, which keeps its case. */
function asSentence(message: string): string {
  const capitalized = message.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(message) ? capitalized : `${capitalized}.`;
}
