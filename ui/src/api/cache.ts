/** What the window knows of the app. Events keep it current, whichever screen is open. */

import { MutationCache, QueryClient, skipToken, useQuery } from "@tanstack/react-query";

import {
  type AppEvent,
  type ConversationId,
  keyOf,
  type Name,
  type PullProgress,
  type RunId,
} from ".";
import { advance, type Span } from "./spans";

/** What any action may change. Each is a quick read. */
const OVERVIEWS: Name[] = [
  "status",
  "settings",
  "models",
  "has_api_key",
  "conversations",
  "definitions",
  "runs",
  "triggers",
  "secrets",
];

const refresh = (name: Name) => cache.invalidateQueries({ queryKey: [name] });

export const cache: QueryClient = new QueryClient({
  // Commands don't cross a network, so being offline must not pause them.
  defaultOptions: {
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onSettled: () => {
      for (const name of OVERVIEWS) void refresh(name);
    },
  }),
});

cache.setQueryDefaults(["started_here"], { gcTime: Infinity });

export function absorb(event: AppEvent) {
  switch (event.type) {
    case "conversation": {
      const queryKey = keyOf("conversation", { conversation: event.view.id });
      // A read that is under way is older than this event.
      void cache.cancelQueries({ queryKey }, { revert: false, silent: true });
      cache.setQueryData(queryKey, event.view);
      void refresh("conversations");
      break;
    }
    case "activity":
      cache.setQueryData<Span[]>(["spans", event.conversation], (spans = []) =>
        advance(spans, event.activity),
      );
      break;
    case "pull":
      cache.setQueryData(["pull", event.name], event.progress);
      break;
    case "run_started":
      cache.setQueryData(["started_here", event.run], true);
      void refresh("runs");
      break;
    case "serving":
    case "trigger_ready":
    case "triggered":
      void refresh("runs");
      void refresh("triggers");
      break;
    case "chat_activity":
    case "chat_approval":
    case "chat_state":
    case "run_progress":
      break;
  }
}

/** The calls that are under way in a conversation, the outermost first. */
export function useSpans(conversation: ConversationId): Span[] {
  return useQuery<Span[]>({ queryKey: ["spans", conversation], queryFn: skipToken }).data ?? [];
}

export function usePullProgress(name: string) {
  return useQuery<PullProgress>({ queryKey: ["pull", name], queryFn: skipToken, gcTime: 0 }).data;
}

/** Only the process that began a run can stop it. */
export function useStartedHere(run: RunId): boolean {
  return useQuery<boolean>({ queryKey: ["started_here", run], queryFn: skipToken }).data ?? false;
}
