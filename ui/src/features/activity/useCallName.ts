import { useTranslation } from "react-i18next";

/** An agent's or a tool's name in plain words. Those of a user's own team keep theirs. */
export function useCallName() {
  const { t } = useTranslation();
  return (name: string): string => t(`calls.name.${name}`, name);
}
