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
  ["library.disk_full", "Free some space, or choose a smaller model."],
  ["library.folder", "Check that you may write to the models folder."],
  ["library.not_found", "Try another network, or choose another model."],
  ["library.refused", "Try another network, or choose another model."],
  ["model.misconfigured", "Correct it in Settings."],
  ["model.no_key", "Enter the key in Settings."],
  ["model.timeout", "Try again, or choose a faster model."],
  ["model.unauthorized", "Check the key in Settings."],
  ["key.no_keychain", "Install or unlock one, such as GNOME Keyring."],
  ["settings.newer", "Update Tenon."],
  ["store.newer", "Update Tenon."],
  ["store.not_found", "It may have been deleted."],
  ["store.unavailable", "Check that the disk has room and that you may write there."],
  ["autostart.no_window", "Install Tenon again."],
  ["chat.bad_searxng", "Start it with https:// or http://, in Settings."],
  ["fact.not_found", "It has been forgotten already."],
  ["mail.not_connected", "Connect it under Mailboxes in Settings."],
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
