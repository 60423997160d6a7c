import { useTranslation } from "react-i18next";

import type { Action, ConversationView } from "@/api";
import { isChinese, useLabel, useLanguage } from "@/i18n";

import { requirementOf } from "./stages";

/**
 * The requirement's actions. A model names each in the request's language. If that isn't the
 * window's, the action goes by the title of its box, or else by the user's own words.
 */
export function useActions({ session, diagram }: ConversationView): Action[] {
  const { t } = useTranslation();
  const label = useLabel();
  const wantsChinese = useLanguage() === "zh";
  const nameOf = ({ id, name, words }: Action) => {
    if (isChinese(name) === wantsChinese) return name;
    const box = diagram.boxes.find(({ figure }) => figure.id === id);
    if (box) return label(box.figure.title);
    return words ? t("quoted", { words }) : name;
  };
  return (requirementOf(session)?.actions ?? []).map((it) => ({ ...it, name: nameOf(it) }));
}
