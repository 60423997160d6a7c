/** What the window knows of the app. Events keep it current, whichever screen is open. */

import { MutationCache, QueryClient, skipToken, useQuery } from "@tanstack/react-query";

import {
  type Activity,
  type AppEvent,
  type ChatId,
  type ConversationId,
  type GraphState,
  keyOf,
  type Name,
  type PullProgress,
  type RunId,
} from ".";
import { advance, type Span } from "./spans";
import { type LiveTrace, pause, record } from "./traces";

/** What any action may change. Each is a quick read. */
const OVERVIEWS: Name[] = [
  "status",
  "settings",
  "models",
  "models_folder",
  "has_api_key",
  "sample_consent",
  "conversations",
  "definitions",
  "runs",
  "triggers",
  "autostart",
  "secrets",
  "mailboxes",
  "facts",
  "chats",
  "chat",
  "waiting_chats",
  "teams",
  "shop",
  "shop_products",
  "shop_orders",
  "traces",
  "tool_totals",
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

// What only events tell can't be read again.
for (const key of ["started_here", "live_traces", "chat_turn", "tokens"]) {
  cache.setQueryDefaults([key], { gcTime: Infinity });
}

/** A chat's newest turn. */
interface Turn {
  trace?: string;
  /** A routing team's, after each of its steps. */
  states: GraphState[];
}

const NO_TURN: Turn = { states: [] };

function changeTurn(chat: ChatId, change: (turn: Turn) => Turn) {
  cache.setQueryData<Turn>(["chat_turn", chat], (turn = NO_TURN) => change(turn));
}

export const forgetTurn = (chat: ChatId) => changeTurn(chat, () => NO_TURN);

function trace(owner: LiveTrace["owner"], activity: Activity) {
  cache.setQueryData<LiveTrace[]>(["live_traces"], (traces = []) =>
    record(traces, owner, activity, performance.now()),
  );
}

interface Tokens {
  input: number;
  output: number;
}

/** Only a model's own span counts, since an agent's includes those inside it. */
function countTokens(conversation: ConversationId, activity: Activity) {
  const open = cache.getQueryData<Span[]>(["spans", conversation]) ?? [];
  const kind = open.find(({ id }) => id === activity.span)?.kind;
  if (activity.type !== "completed" || kind !== "model") return;
  const { input_tokens, output_tokens } = activity.cost.usage;
  cache.setQueryData<Tokens>(["tokens", conversation], (before) => ({
    input: (before?.input ?? 0) + input_tokens,
    output: (before?.output ?? 0) + output_tokens,
  }));
}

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
      countTokens(event.conversation, event.activity);
      cache.setQueryData<Span[]>(["spans", event.conversation], (spans = []) =>
        advance(spans, event.activity),
      );
      trace({ conversation: event.conversation }, event.activity);
      break;
    case "pull":
      cache.setQueryData(["pull", event.name], event.progress);
      break;
    case "run_started":
      cache.setQueryData(["started_here", event.run], true);
      // Its values take the place of those that are shown.
      if (event.watcher !== null) void refresh("step_outputs");
      void refresh("runs");
      break;
    case "serving":
    case "trigger_ready":
    case "triggered":
      void refresh("runs");
      void refresh("triggers");
      break;
    case "chat_activity": {
      const { chat, activity } = event;
      trace({ chat }, activity);
      if ("trace" in activity) changeTurn(chat, (turn) => ({ ...turn, trace: activity.trace }));
      break;
    }
    case "chat_state":
      changeTurn(event.chat, (turn) => ({ ...turn, states: [...turn.states, event.state] }));
      break;
    case "chat_approval":
      cache.setQueryData<LiveTrace[]>(["live_traces"], (traces = []) =>
        pause(traces, event.chat, performance.now()),
      );
      void refresh("chat");
      void refresh("waiting_chats");
      break;
    case "mail_sign_in":
    case "run_progress":
      break;
  }
}

/** The calls that are under way in a conversation, the outermost first. */
export function useSpans(conversation: ConversationId): Span[] {
  return useQuery<Span[]>({ queryKey: ["spans", conversation], queryFn: skipToken }).data ?? [];
}

/** What a conversation's model calls have taken since the window was opened. */
export function useTokens(conversation: ConversationId | null) {
  return useQuery<Tokens>({ queryKey: ["tokens", conversation], queryFn: skipToken }).data;
}

export function usePullProgress(name: string) {
  return useQuery<PullProgress>({ queryKey: ["pull", name], queryFn: skipToken, gcTime: 0 }).data;
}

/** Only the process that began a run can stop it. */
export function useStartedHere(run: RunId): boolean {
  return useQuery<boolean>({ queryKey: ["started_here", run], queryFn: skipToken }).data ?? false;
}

export function useLiveTraces(): LiveTrace[] {
  return useQuery<LiveTrace[]>({ queryKey: ["live_traces"], queryFn: skipToken }).data ?? [];
}

/** As much of a chat's newest turn as this window has seen. */
export function useChatTurn(chat: ChatId | null) {
  const turn =
    useQuery<Turn>({ queryKey: ["chat_turn", chat], queryFn: skipToken }).data ?? NO_TURN;
  return { trace: useLiveTraces().find(({ id }) => id === turn.trace), states: turn.states };
}
