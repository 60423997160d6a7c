import type { Language } from "@/api";

import { CHINESE } from "./errors.zh";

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

/** Rust's errors are in English. In Chinese, the original stays as the detail that names the file. */
export function explain({ code, message, hint }: Coded, language: Language) {
  const known = language === "zh" && CHINESE.get(code);
  if (known) return { what: known[0], hint: known[1], detail: `${asSentence(message)} ${hint}` };
  return { what: asSentence(message), hint: WINDOW_HINTS.get(code) ?? hint, detail: undefined };
}

/** A message may begin with an address or a file's name, which keeps its case. */
function asSentence(message: string): string {
  const capitalized = message.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(message) ? capitalized : `${capitalized}.`;
}
