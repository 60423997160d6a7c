import { lazy, Suspense, useLayoutEffect, useState } from "react";

import { type ConversationSummary, type Status, useCommand } from "@/api";
import { Page } from "@/components/Page";
import { Trouble } from "@/components/Trouble";
import { ActivityScreen } from "@/features/activity/ActivityScreen";
import { BuildScreen } from "@/features/build/BuildScreen";
import { RunsScreen } from "@/features/runs/RunsScreen";
import { SettingsScreen } from "@/features/settings/SettingsScreen";
import { Welcome } from "@/features/settings/Welcome";
import { TriggerNotice } from "@/features/trigger/TriggerNotice";
import { WorkflowsScreen } from "@/features/workflows/WorkflowsScreen";
import { setLanguage } from "@/i18n";

import { type Navigation, NavigationContext, type Screen } from "./navigation";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";
import { useVisit } from "./useVisit";

/** With its Markdown reader it is large, so the start doesn't wait for it. */
const TeamsScreen = lazy(async () => ({
  default: (await import("@/features/teams/TeamsScreen")).TeamsScreen,
}));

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
  const [hasSeenTeams, setHasSeenTeams] = useState(false);
  const conversation = useVisit(recent[0]?.id ?? null);
  const chat = useVisit(null);
  if (screen === "teams" && !hasSeenTeams) setHasSeenTeams(true);

  const navigation: Navigation = {
    show: setScreen,
    openConversation: (id) => {
      setScreen("build");
      conversation.open(id);
    },
    openChat: (id) => {
      setScreen("teams");
      chat.open(id);
    },
  };

  return (
    <NavigationContext value={navigation}>
      <div className={styles.shell}>
        <Sidebar
          screen={screen}
          conversation={conversation.id}
          chat={chat.id}
          recent={recent}
          model={status.model}
        />
        <main className={styles.main}>
          {/* Only hidden, so that a half-typed message or a run outlasts a look at Settings. */}
          <div className={styles.main} hidden={screen !== "build"}>
            <BuildScreen
              key={conversation.key}
              id={conversation.id}
              status={status}
              shown={screen === "build"}
              onCreated={conversation.onCreated}
            />
          </div>
          <div className={styles.main} hidden={screen !== "teams"}>
            <Suspense>
              {hasSeenTeams && (
                <TeamsScreen key={chat.key} id={chat.id} onCreated={chat.onCreated} />
              )}
            </Suspense>
          </div>
          {screen === "workflows" && (
            <WorkflowsScreen conversations={recent} defaultFolder={status.default_folder} />
          )}
          {screen === "runs" && <RunsScreen />}
          {screen === "activity" && <ActivityScreen />}
          {screen === "settings" && <SettingsScreen status={status} />}
        </main>
        <TriggerNotice />
      </div>
    </NavigationContext>
  );
}
