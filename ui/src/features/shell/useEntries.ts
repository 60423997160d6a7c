import {
  Keyboard,
  Languages,
  LayoutTemplate,
  type LucideIcon,
  MessageSquare,
  Monitor,
  Moon,
  PencilRuler,
  Plus,
  Sun,
  Users,
  Workflow,
} from "lucide-react";
import { useTranslation } from "react-i18next";

import { call, useCommand } from "@/api";
import { changeSettings } from "@/features/settings/useSettings";
import { useLabel, useLanguage } from "@/i18n";
import type { en } from "@/i18n/en";
import { useNavigation } from "@/navigation";

import { SCREEN_ICONS, SCREENS } from "./screens";
import { SHORTCUTS } from "./shortcuts";

export interface Entry {
  /** Unique in its group. */
  id: string;
  icon: LucideIcon;
  title: string;
  keywords?: string;
  keys?: string;
  run: () => void | Promise<void>;
}

interface Group {
  name: keyof typeof en.commands.group;
  entries: Entry[];
}

/** All that the palette offers. */
export function useEntries(onShortcuts: () => void): Group[] {
  return [
    { name: "actions", entries: useActions(onShortcuts) },
    { name: "screens", entries: useScreens() },
    ...useSaved(),
    { name: "preferences", entries: usePreferences() },
  ];
}

function useActions(onShortcuts: () => void): Entry[] {
  const { t } = useTranslation();
  const { openConversation, openChat, openWorkflow } = useNavigation();
  return [
    {
      id: "conversation",
      icon: Plus,
      title: t("nav.newConversation"),
      keys: SHORTCUTS.newConversation,
      run: () => openConversation(null),
    },
    {
      id: "workflow",
      icon: PencilRuler,
      title: t("library.create"),
      run: () => openWorkflow({ view: "edit" }),
    },
    { id: "chat", icon: Users, title: t("commands.newChat"), run: () => openChat(null) },
    {
      id: "shortcuts",
      icon: Keyboard,
      title: t("shortcuts.title"),
      keys: SHORTCUTS.shortcuts,
      run: onShortcuts,
    },
  ];
}

function useScreens(): Entry[] {
  const { t } = useTranslation();
  const { show } = useNavigation();
  const inSettings = [
    t("settings.model"),
    t("endpoint.key"),
    t("secrets.title"),
    t("memory.title"),
  ];
  return SCREENS.map((screen) => ({
    id: screen,
    icon: SCREEN_ICONS[screen],
    title: t(`nav.${screen}`),
    keywords: [screen, ...(screen === "settings" ? inSettings : [])].join(" "),
    keys: SHORTCUTS[screen],
    run: () => show(screen),
  }));
}

function useSaved(): Group[] {
  const label = useLabel();
  const language = useLanguage();
  const { openConversation, openChat, openWorkflow } = useNavigation();
  const { data: workflows = [] } = useCommand("definitions", {});
  const { data: conversations = [] } = useCommand("conversations", {});
  const { data: chats = [] } = useCommand("chats", {});
  const { data: templates = [] } = useCommand("templates", {});
  return [
    {
      name: "workflows",
      entries: workflows.map(({ id, name }) => ({
        id,
        icon: Workflow,
        title: name,
        run: () => openWorkflow({ view: "open", id }),
      })),
    },
    {
      name: "conversations",
      entries: conversations
        .filter(({ title }) => title)
        .map(({ id, title }) => ({
          id,
          icon: MessageSquare,
          title,
          run: () => openConversation(id),
        })),
    },
    {
      name: "chats",
      entries: chats.map(({ id, title }) => ({ id, icon: Users, title, run: () => openChat(id) })),
    },
    {
      name: "templates",
      entries: templates.map(({ name, title, description }) => ({
        id: name,
        icon: LayoutTemplate,
        title: label(title),
        keywords: [title.en, title.zh, label(description)].join(" "),
        run: async () => {
          const { id } = await call("import_template", { name, language });
          openWorkflow({ view: "open", id, toRun: true });
        },
      })),
    },
  ];
}

const THEMES = [
  ["light", Sun],
  ["dark", Moon],
  [null, Monitor],
] as const;

const LANGUAGES = [
  ["en", "English"],
  ["zh", "简体中文"],
] as const;

function usePreferences(): Entry[] {
  const { t } = useTranslation();
  return [
    ...THEMES.map(([theme, icon]) => ({
      id: theme ?? "system",
      icon,
      title: t("named", { name: t("theme.title"), value: t(`theme.${theme ?? "system"}`) }),
      keywords: `theme 主题 ${theme ?? "system"}`,
      run: () => changeSettings(() => ({ theme })),
    })),
    ...LANGUAGES.map(([language, value]) => ({
      id: language,
      icon: Languages,
      title: t("named", { name: t("settings.language"), value }),
      keywords: "language 语言",
      run: () => changeSettings(() => ({ language })),
    })),
  ];
}
