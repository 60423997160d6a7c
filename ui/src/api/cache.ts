/**
 * Caches the results of commands, and fetches one again when a command or an event invalidates it.
 */

import { QueryClient } from "@tanstack/react-query";

import { type AppEvent, keyOf, type Name, onCallEnded, onEvent } from ".";
import { INVALIDATED_BY, RUNS, SHARED } from "./invalidation";

export const cache = new QueryClient({
  // Commands don't cross a network, so being offline must not pause them.
  defaultOptions: {
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

export function keepCacheCurrent() {
  onCallEnded((name) => refresh(INVALIDATED_BY[name]));
  onEvent(refreshAfter);
  window.addEventListener("focus", () => refresh(SHARED));
}

function refresh(names: Name[]) {
  for (const name of names) void cache.invalidateQueries({ queryKey: [name] });
}

function refreshAfter(event: AppEvent) {
  switch (event.type) {
    case "conversation": {
      const queryKey = keyOf("conversation", { conversation: event.view.id });
      // A fetch in progress began before this event, so its result is stale.
      void cache.cancelQueries({ queryKey }, { revert: false, silent: true });
      cache.setQueryData(queryKey, event.view);
      refresh(["conversations"]);
      break;
    }
    case "run_started":
      // Its values take the place of those that are shown.
      if (event.watcher !== null) refresh(["step_outputs"]);
      refresh(RUNS);
      break;
    case "serving":
    case "trigger_ready":
    case "triggered":
      refresh([...RUNS, "triggers"]);
      break;
    case "chat_approval":
      refresh(["chat", "waiting_chats"]);
      break;
    default:
  }
}
