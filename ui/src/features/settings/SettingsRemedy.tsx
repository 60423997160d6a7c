import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { useNavigation } from "@/navigation";

/** The way to Settings, for an error that can be put right there. */
export function SettingsRemedy({ code }: { code: string }) {
  const { t } = useTranslation();
  const { show } = useNavigation();
  if (!/^(model|library|key|agent|settings)\./.test(code)) return null;
  return <Button onClick={() => show("settings")}>{t("build.openSettings")}</Button>;
}
