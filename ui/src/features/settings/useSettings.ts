import { useMutation } from "@tanstack/react-query";

import { call, type Settings, useCommand } from "@/api";

/** The defaults to start from if the settings can't be read. */
const FRESH: Settings = { language: null, model: null, agent_models: {} };

/** Reads first, because a download may end long after the screen that began it was drawn. */
export async function changeSettings(change: (now: Settings) => Partial<Settings>) {
  const now = await call("settings", {}).catch(() => FRESH);
  await call("set_settings", { settings: { ...now, ...change(now) } });
}

export function useSettings() {
  const stored = useCommand("settings", {});
  const change = useMutation({ mutationFn: changeSettings });
  return {
    settings: stored.data ?? FRESH,
    change: change.mutate,
    error: change.error ?? stored.error,
  };
}
