import { useLayoutEffect, useState } from "react";

import { type ConversationId, type ConversationSummary, type Status, useCommand } from "@/api";
import { Page } from "@/components/Page";
import { Trouble } from "@/components/Trouble";
import { BuildScreen } from "@/features/build/BuildScreen";
import { RunsScreen } from "@/features/runs/RunsScreen";
import { SettingsScreen } from "@/features/settings/SettingsScreen";
import { Welcome } from "@/features/settings/Welcome";
import { TriggerNotice } from "@/features/trigger/TriggerNotice";
import { WorkflowsScreen } from "@/features/workflows/WorkflowsScreen";
import { setLanguage } from "@/i18n";

import { NavigationContext, type Screen } from "./navigation";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

export function App() {
  const status = useCommand("status", {});
  const settings = useCommand("settings", {});
  const conversations = useCommand("conversations", {});
  const [welcomed, setWelcomed] = useState(false);

  const language = settings.data?.language ?? null;
  useLayoutEffect(() => setLanguage(language), [language]);

  if (!status.data || !conversations.data || !settings.isFetched) {
    const error = status.error ?? conversations.error;
    return (
      error && (
        <Page title="Tenon">
          <Trouble error={error} />
        </Page>
      )
    );
  }
  if (status.data.model.problem?.code === "model.not_chosen" && !welcomed) {
    return <Welcome onSkip={() => setWelcomed(true)} />;
  }
  return <Shell status={status.data} recent={conversations.data.filter(({ title }) => title)} />;
}

function Shell({ status, recent }: { status: Status; recent: ConversationSummary[] }) {
  const [screen, setScreen] = useState<Screen>("build");
  // A new conversation gets its id with its first message. The visit stays the same through that.
  const [opened, setOpened] = useState({ id: recent[0]?.id ?? null, visit: 0 });

  function openConversation(id: ConversationId | null) {
    setScreen("build");
    if (id !== opened.id) setOpened({ id, visit: opened.visit + 1 });
  }

  return (
    <NavigationContext value={{ show: setScreen, openConversation }}>
      <div className={styles.shell}>
        <Sidebar screen={screen} conversation={opened.id} recent={recent} model={status.model} />
        <main className={styles.main}>
          {/* Only hidden, so that a half-typed message or a run outlasts a look at Settings. */}
          <div className={styles.main} hidden={screen !== "build"}>
            <BuildScreen
              key={opened.visit}
              id={opened.id}
              status={status}
              onCreated={(id) => setOpened((now) => (now === opened ? { ...now, id } : now))}
              shown={screen === "build"}
            />
          </div>
          {screen === "workflows" && (
            <WorkflowsScreen conversations={recent} defaultFolder={status.default_folder} />
          )}
          {screen === "runs" && <RunsScreen />}
          {screen === "settings" && <SettingsScreen status={status} />}
        </main>
        <TriggerNotice />
      </div>
    </NavigationContext>
  );
}
