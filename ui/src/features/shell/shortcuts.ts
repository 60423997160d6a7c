import { useEffect, useEffectEvent } from "react";

import { holdsMod } from "@/components/Keys";

/** Those that work on every screen. */
export const SHORTCUTS = {
  palette: "Mod+K",
  newConversation: "Mod+N",
  build: "Mod+1",
  workflows: "Mod+2",
  runs: "Mod+3",
  teams: "Mod+4",
  activity: "Mod+5",
  settings: "Mod+,",
  shortcuts: "Mod+/",
};

export type Shortcut = keyof typeof SHORTCUTS;

/** Shortcuts are ignored while a dialog is open, and for keys that a screen has already handled. */
export function useShortcuts(onPress: (shortcut: Shortcut) => void) {
  const hear = useEffectEvent((event: KeyboardEvent) => {
    if (!holdsMod(event) || event.altKey || event.defaultPrevented) return;
    const keys = `Mod+${event.key.toUpperCase()}`;
    const pressed = Object.entries(SHORTCUTS).find(([, its]) => its === keys)?.[0];
    if (pressed === undefined || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    onPress(pressed as Shortcut);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => hear(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
