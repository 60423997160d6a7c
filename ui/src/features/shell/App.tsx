import { useEffect, useLayoutEffect, useState } from "react";

import { tellLanguage, useCommand } from "@/api";
import { Page } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useSettings } from "@/features/settings/useSettings";
import { Welcome } from "@/features/settings/Welcome";
import { setLanguage, useLanguage } from "@/i18n";

import { Shell } from "./Shell";
import { useTheme } from "./useTheme";

export function App() {
  const status = useCommand("status", {});
  const settings = useCommand("settings", {});
  const conversations = useCommand("conversations", {});
  const [welcomed, setWelcomed] = useState(false);

  const { change } = useSettings();
  function skipWelcome() {
    setWelcomed(true);
    change(() => ({ is_welcomed: true }));
  }

  const language = settings.data?.language ?? null;
  useLayoutEffect(() => setLanguage(language), [language]);
  const spoken = useLanguage();
  useEffect(() => void tellLanguage(spoken), [spoken]);
  useTheme(settings.data?.theme ?? null);

  if (!status.data || !conversations.data || !settings.isFetched) {
    const error = status.error ?? conversations.error;
    return (
      error && (
        <Page title="Tenon">
          <ErrorMessage error={error} />
        </Page>
      )
    );
  }
  if (!welcomed && !settings.data?.is_welcomed) {
    const isFirstStart = status.data.model.problem?.code === "model.not_chosen";
    if (isFirstStart) return <Welcome onSkip={skipWelcome} />;
    // Removing the last model later doesn't bring the welcome back.
    setWelcomed(true);
  }
  return <Shell status={status.data} recent={conversations.data.filter(({ title }) => title)} />;
}
