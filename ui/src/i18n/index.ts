import i18next from "i18next";
import { initReactI18next, useTranslation } from "react-i18next";

import type { Label, Language } from "@/api";

import { en } from "./en";
import { zh } from "./zh";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

const TAGS: Record<Language, string> = { en: "en", zh: "zh-CN" };

void i18next.use(initReactI18next).init({
  resources: { [TAGS.en]: { translation: en }, [TAGS.zh]: { translation: zh } },
  lng: TAGS.en,
  initAsync: false,
  // React shows every string as text.
  interpolation: { escapeValue: false },
});

/** Without a language, the system's. */
export function setLanguage(chosen: Language | null) {
  const tag = TAGS[chosen ?? (navigator.language.startsWith("zh") ? "zh" : "en")];
  document.documentElement.lang = tag;
  void i18next.changeLanguage(tag);
}

export function useLanguage(): Language {
  return useTranslation().i18n.language === TAGS.zh ? "zh" : "en";
}

/** Picks the window's language from words that Rust gives in both. */
export function useLabel() {
  const language = useLanguage();
  return (label: Label) => label[language];
}

export const isChinese = (text: string) => /\p{Script=Han}/u.test(text);

/** Picks, from texts in either language, those in the window's. If there are none, all. */
export function useReadable() {
  const wantsChinese = useLanguage() === "zh";
  return (texts: string[]) => {
    const readable = texts.filter((text) => isChinese(text) === wantsChinese);
    return readable.length > 0 ? readable : texts;
  };
}

const BYTE_UNITS = ["B", "kB", "MB", "GB"];

function bytes(count: number): string {
  const power = Math.min(Math.floor(Math.log10(count || 1) / 3), BYTE_UNITS.length - 1);
  const scaled = count / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 10 ? 1 : 0)} ${BYTE_UNITS[power] ?? ""}`;
}

export function useFormat() {
  const tag = TAGS[useLanguage()];
  const measure = (value: number, unit: string, maximumFractionDigits: number) =>
    value.toLocaleString(tag, { style: "unit", unit, maximumFractionDigits });
  return {
    time: (timestamp: string) =>
      new Date(timestamp).toLocaleString(tag, { dateStyle: "medium", timeStyle: "short" }),
    duration: (milliseconds: number) =>
      milliseconds < 1000
        ? measure(milliseconds, "millisecond", milliseconds < 1 ? 1 : 0)
        : measure(milliseconds / 1000, "second", 1),
    bytes,
    list: (items: string[]) => new Intl.ListFormat(tag).format(items),
  };
}
