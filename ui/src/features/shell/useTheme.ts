import { getCurrentWindow } from "@tauri-apps/api/window";
import { useLayoutEffect } from "react";

import type { Theme } from "@/api";

/** Gives the page and the window's frame a theme. Without one, the system's. */
export function useTheme(theme: Theme | null) {
  useLayoutEffect(() => {
    const { dataset } = document.documentElement;
    if ((dataset.theme ?? "system") === (theme ?? "system")) return;
    dataset.theme = theme ?? "system";
    void getCurrentWindow().setTheme(theme);
  }, [theme]);
}
