import { useTranslation } from "react-i18next";

import { type Service, useCommand } from "@/api";
import { Button } from "@/components/Button";

interface Props {
  disabled: boolean;
  onUse: (service: Service, model: string) => void;
}

/** A button for each model of an Ollama or LM Studio that runs on this computer. */
export function LocalServers({ disabled, onUse }: Props) {
  const { t } = useTranslation();
  const { data: providers = [] } = useCommand("providers", {});
  const { data: servers = [] } = useCommand("local_servers", {});
  return servers.map(({ provider, base_url, models }) => (
    <div key={base_url} className="row wrap">
      <p>
        {t("endpoint.found", {
          name: providers.find(({ id }) => id === provider && id !== "custom")?.title ?? base_url,
        })}
      </p>
      {models.map((name) => (
        <Button key={name} disabled={disabled} onClick={() => onUse({ provider, base_url }, name)}>
          {t("endpoint.useFound", { name })}
        </Button>
      ))}
    </div>
  ));
}
