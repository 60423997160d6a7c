import { useTranslation } from "react-i18next";

import type { Theme } from "@/api";
import { Select } from "@/components/controls";

import { useSettings } from "./useSettings";

export function ThemeSelect() {
  const { t } = useTranslation();
  const { settings, change } = useSettings();
  return (
    <Select
      aria-label={t("theme.title")}
      value={settings.theme ?? ""}
      onChange={({ target: { value } }) =>
        change(() => ({ theme: (value || null) as Theme | null }))
      }
    >
      <option value="">{t("theme.system")}</option>
      <option value="light">{t("theme.light")}</option>
      <option value="dark">{t("theme.dark")}</option>
    </Select>
  );
}
