import { useTranslation } from "react-i18next";

import type { Status } from "@/api";
import { Page } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";

import { AgentModels } from "./AgentModels";
import { Autostart } from "./Autostart";
import { Grants } from "./Grants";
import { LanguageSelect } from "./LanguageSelect";
import { Mailboxes } from "./Mailboxes";
import { Memory } from "./Memory";
import { ModelPicker } from "./ModelPicker";
import { SampleConsent } from "./SampleConsent";
import { Secrets } from "./Secrets";
import { Section } from "./Section";
import styles from "./Settings.module.css";
import { Skills } from "./Skills";
import { ThemeSelect } from "./ThemeSelect";
import { changeSettings, useSettings } from "./useSettings";
import { WebSearch } from "./WebSearch";

export function SettingsScreen({ status }: { status: Status }) {
  const { t } = useTranslation();
  const { settings, error } = useSettings();
  const { choice, from_environment: overridden, problem } = status.model;
  return (
    <Page title={t("nav.settings")}>
      <ErrorMessage error={error ?? (choice && problem)} />
      <Section title={t("settings.language")} control={<LanguageSelect />} />
      <Section title={t("theme.title")} control={<ThemeSelect />} />
      <Section title={t("settings.model")} note={t("settings.modelNote")}>
        {overridden && <p className={styles.overridden}>{t("settings.overridden")}</p>}
        {overridden && choice?.kind === "endpoint" && (
          <SampleConsent service={{ provider: choice.provider, base_url: choice.base_url }} />
        )}
        <ModelPicker
          current={overridden ? settings.model : choice}
          onChoose={(model) => changeSettings(() => ({ model }))}
        />
      </Section>
      <Section title={t("settings.agents")} note={t("settings.agentsNote")}>
        <AgentModels status={status} />
      </Section>
      <Mailboxes />
      <Section title={t("reuse.autostart.title")} note={t("reuse.autostart.note")}>
        <Autostart />
      </Section>
      <Memory />
      <Skills />
      <WebSearch />
      <Secrets />
      <Grants />
    </Page>
  );
}
