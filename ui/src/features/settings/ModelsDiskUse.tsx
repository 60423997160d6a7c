import { useTranslation } from "react-i18next";

import { type ModelInfo, useCommand } from "@/api";
import { RevealButton } from "@/components/RevealButton";
import { useFormat } from "@/i18n";

/** Nothing until something has been downloaded. */
export function ModelsDiskUse({ models }: { models: ModelInfo[] }) {
  const { t } = useTranslation();
  const { bytes } = useFormat();
  const folder = useCommand("models_folder", {}).data;
  if (!folder) return null;
  const total = models.reduce((sum, { used_bytes }) => sum + used_bytes, folder.cache_bytes);
  if (total === 0) return null;
  const sizes = { total: bytes(total), cache: bytes(folder.cache_bytes) };
  return (
    <div className="row">
      <p className="grow muted small">
        {t(folder.cache_bytes > 0 ? "model.diskUseWithCache" : "model.diskUse", sizes)}
      </p>
      <RevealButton path={folder.path}>{t("model.showFolder")}</RevealButton>
    </div>
  );
}
