import type { Language, Translation } from "@/api";

import { hints as en } from "./en/hints";
import { hints as zh } from "./zh/hints";

export interface Coded {
  code: string;
  message: string;
  hint: string;
  zh?: Translation;
}

const WINDOW_HINTS = { en: new Map(Object.entries(en)), zh: new Map(Object.entries(zh)) };

/** Rust words an error in both languages. One that was stored without Chinese shows in English. */
export function explain(error: Coded, language: Language) {
  const chinese = language === "zh" ? error.zh : undefined;
  return {
    what: chinese?.message ?? asSentence(error.message),
    hint: WINDOW_HINTS[language].get(error.code) ?? (chinese ?? error).hint,
  };
}

/** A message may begin with an address or a file's name, which keeps its case. */
function asSentence(message: string): string {
  const capitalized = message.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(message) ? capitalized : `${capitalized}.`;
}
