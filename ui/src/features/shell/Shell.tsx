import { lazy, type ReactNode, startTransition, Suspense, useEffect, useState } from "react";

import type { ConversationSummary, Status } from "@/api";
import { ErrorBoundary } from "@/components/ErrorBoundary";
import { BuildScreen } from "@/features/build/BuildScreen";
import { readUnsaved } from "@/features/editor/unsaved";
import { TriggerNotice } from "@/features/trigger/TriggerNotice";
import { type Navigation, NavigationContext, type Screen, type WorkflowVisit } from "@/navigation";

import styles from "./Shell.module.css";
import { useShortcuts } from "./shortcuts";
import { ShortcutsDialog } from "./ShortcutsDialog";
import { Sidebar } from "./Sidebar";
import { useVisit } from "./useVisit";

// Only the Build screen is loaded at the start.
const WorkflowsScreen = lazy(async () => ({
  default: (await import("@/features/workflows/WorkflowsScreen")).WorkflowsScreen,
}));
const RunsScreen = lazy(async () => ({
  default: (await import("@/features/runs/RunsScreen")).RunsScreen,
}));
const TeamsScreen = lazy(async () => ({
  default: (await import("@/features/teams/TeamsScreen")).TeamsScreen,
}));
const ActivityScreen = lazy(async () => ({
  default: (await import("@/features/activity/ActivityScreen")).ActivityScreen,
}));
const SettingsScreen = lazy(async () => ({
  default: (await import("@/features/settings/SettingsScreen")).SettingsScreen,
}));
const Palette = lazy(async () => ({ default: (await import("./Palette")).Palette }));

/**
 * These screens stay mounted once visited, so that a half-typed message, an edit or a run survives.
 */
const KEPT: Screen[] = ["build", "workflows", "teams"];

type Overlay = "palette" | "shortcuts" | null;

export function Shell({ status, recent }: { status: Status; recent: ConversationSummary[] }) {
  const [unsaved] = useState(readUnsaved);
  const [screen, setScreen] = useState<Screen>(unsaved ? "workflows" : "build");
  const [overlay, setOverlay] = useState<Overlay>(null);
  const conversation = useVisit(recent[0]?.id ?? null);
  const chat = useVisit(null);
  const [workflow, setWorkflow] = useState<WorkflowVisit>(
    unsaved ? { view: "edit", id: unsaved.definition } : { view: "list" },
  );

  // In a transition, the old screen stays until the new one's code has been read.
  const go = (target: Screen, open?: () => void) =>
    startTransition(() => {
      setScreen(target);
      open?.();
    });
  const raise = (which: Overlay) => startTransition(() => setOverlay(which));
  const navigation: Navigation = {
    show: (target) => go(target),
    openConversation: (id) => go("build", () => conversation.open(id)),
    openChat: (id) => go("teams", () => chat.open(id)),
    openWorkflow: (visit) =>
      go("workflows", () => setWorkflow((now) => (now.view === "edit" ? now : visit))),
  };
  useShortcuts((shortcut) => {
    if (shortcut === "palette" || shortcut === "shortcuts") raise(shortcut);
    else if (shortcut !== "newConversation") go(shortcut);
    else if (screen === "teams") navigation.openChat(null);
    else navigation.openConversation(null);
  });
  useEffect(restoreFocus, [screen, overlay]);

  const slot = (name: Screen, children: ReactNode) => (
    <Slot shown={screen === name} kept={KEPT.includes(name)}>
      {children}
    </Slot>
  );
  return (
    <NavigationContext value={navigation}>
      <div className={styles.shell}>
        <Sidebar
          screen={screen}
          conversation={conversation.id}
          chat={chat.id}
          recent={recent}
          model={status.model}
          onSearch={() => raise("palette")}
        />
        <main className={styles.main} tabIndex={-1}>
          {slot(
            "build",
            <BuildScreen
              key={conversation.key}
              id={conversation.id}
              status={status}
              shown={screen === "build"}
              onCreated={conversation.onCreated}
            />,
          )}
          {slot(
            "workflows",
            <WorkflowsScreen
              visit={workflow}
              onVisit={setWorkflow}
              shown={screen === "workflows"}
              conversations={recent}
              defaultFolder={status.default_folder}
            />,
          )}
          {slot("runs", <RunsScreen />)}
          {slot("teams", <TeamsScreen key={chat.key} id={chat.id} onCreated={chat.onCreated} />)}
          {slot("activity", <ActivityScreen />)}
          {slot("settings", <SettingsScreen status={status} />)}
        </main>
        <TriggerNotice />
        <Suspense>
          {overlay === "palette" && (
            <Palette
              onClose={() => setOverlay((now) => (now === "palette" ? null : now))}
              onShortcuts={() => setOverlay("shortcuts")}
            />
          )}
        </Suspense>
        {overlay === "shortcuts" && <ShortcutsDialog onClose={() => setOverlay(null)} />}
      </div>
    </NavigationContext>
  );
}

function Slot({ shown, kept, children }: { shown: boolean; kept: boolean; children: ReactNode }) {
  const [isSeen, setSeen] = useState(false);
  if (shown && kept && !isSeen) setSeen(true);
  return (
    <div className={styles.main} hidden={!shown}>
      <Suspense>{(shown || isSeen) && <ErrorBoundary>{children}</ErrorBoundary>}</Suspense>
    </div>
  );
}

/**
 * If the focus was lost with the old screen, moves it to the new screen's message box or to its
 * top.
 */
function restoreFocus() {
  const focused = document.activeElement;
  if (focused?.matches(":not(body, main, [hidden] *)")) return;
  const box = document.querySelector<HTMLElement>("main > :not([hidden]) footer textarea");
  (box ?? document.querySelector("main"))?.focus();
}
