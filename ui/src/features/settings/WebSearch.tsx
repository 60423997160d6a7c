import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Input, Labelled } from "@/components/controls";
import { ErrorMessage } from "@/components/ErrorMessage";

import { Section } from "./Section";
import styles from "./Settings.module.css";
import { useSettings } from "./useSettings";

export function WebSearch() {
  const { t } = useTranslation();
  const { settings, change, error } = useSettings();
  const saved = settings.searxng ?? "";
  const [typed, setTyped] = useState<string>();
  const address = (typed ?? saved).trim();
  return (
    <Section title={t("settings.web")} note={t("settings.webNote")}>
      <form
        className={styles.entry}
        onSubmit={(event) => {
          event.preventDefault();
          change(() => ({ searxng: address || null }));
        }}
      >
        <Labelled label={t("settings.searxng")}>
          {(control) => (
            <Input
              {...control}
              type="url"
              placeholder="https://"
              value={typed ?? saved}
              onChange={(e) => setTyped(e.target.value)}
            />
          )}
        </Labelled>
        <Button type="submit" disabled={address === saved}>
          {t("settings.saveAddress")}
        </Button>
      </form>
      <ErrorMessage error={typed === undefined ? null : error} />
    </Section>
  );
}
