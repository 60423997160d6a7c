/**
 * State that comes only from events, and that no command can fetch. It lasts as long as the window.
 */

import { create } from "zustand";

import type {
  Activity,
  AppEvent,
  ChatId,
  ConversationId,
  GraphState,
  PullProgress,
  RunId,
} from ".";
import { advance, type Span } from "./spans";
import { type LiveTrace, pause, record } from "./traces";

interface Tokens {
  input: number;
  output: number;
}

/** A chat's newest turn. */
interface Turn {
  trace?: string;
  /** A routing team's state after each of its steps. */
  states: GraphState[];
}

interface Live {
  spans: Partial<Record<ConversationId, Span[]>>;
  tokens: Partial<Record<ConversationId, Tokens>>;
  turns: Partial<Record<ChatId, Turn>>;
  /** Download progress, by the model's name. */
  pulls: Partial<Record<string, PullProgress>>;
  startedRuns: Set<RunId>;
  traces: LiveTrace[];
}

const NO_SPANS: Span[] = [];
const NO_TURN: Turn = { states: [] };

const useLive = create<Live>(() => ({
  spans: {},
  tokens: {},
  turns: {},
  pulls: {},
  startedRuns: new Set(),
  traces: [],
}));

export function applyEvent(event: AppEvent) {
  useLive.setState((live) => changesOf(event, live, performance.now()));
}

function changesOf(event: AppEvent, live: Live, now: number): Partial<Live> {
  switch (event.type) {
    case "activity": {
      const { conversation, activity } = event;
      const open = live.spans[conversation] ?? NO_SPANS;
      const tokens = addTokens(live.tokens[conversation], open, activity);
      return {
        spans: { ...live.spans, [conversation]: advance(open, activity) },
        tokens: { ...live.tokens, [conversation]: tokens },
        traces: record(live.traces, { conversation }, activity, now),
      };
    }
    case "chat_activity": {
      const { chat, activity } = event;
      if (!("trace" in activity)) return live;
      const turn = { ...(live.turns[chat] ?? NO_TURN), trace: activity.trace };
      return {
        turns: { ...live.turns, [chat]: turn },
        traces: record(live.traces, { chat }, activity, now),
      };
    }
    case "chat_state": {
      const turn = live.turns[event.chat] ?? NO_TURN;
      const states = [...turn.states, event.state];
      return { turns: { ...live.turns, [event.chat]: { ...turn, states } } };
    }
    case "chat_approval":
      return { traces: pause(live.traces, event.chat, now) };
    case "pull":
      return { pulls: { ...live.pulls, [event.name]: event.progress } };
    case "run_started":
      return { startedRuns: new Set(live.startedRuns).add(event.run) };
    default:
      return live;
  }
}

/** Only a model's own span counts, since an agent's includes those inside it. */
function addTokens(before: Tokens | undefined, open: Span[], activity: Activity) {
  const kind = open.find(({ id }) => id === activity.span)?.kind;
  if (activity.type !== "completed" || kind !== "model") return before;
  const { input_tokens, output_tokens } = activity.cost.usage;
  return {
    input: (before?.input ?? 0) + input_tokens,
    output: (before?.output ?? 0) + output_tokens,
  };
}

export function forgetTurn(chat: ChatId) {
  useLive.setState(({ turns }) => ({ turns: { ...turns, [chat]: undefined } }));
}

export function forgetPull(name: string) {
  useLive.setState(({ pulls }) => ({ pulls: { ...pulls, [name]: undefined } }));
}

/** The calls that are under way in a conversation, the outermost first. */
export const useSpans = (conversation: ConversationId) =>
  useLive(({ spans }) => spans[conversation] ?? NO_SPANS);

/** What a conversation's model calls have taken since the window was opened. */
export const useTokens = (conversation: ConversationId | null) =>
  useLive(({ tokens }) => (conversation === null ? undefined : tokens[conversation]));

export const usePullProgress = (name: string) => useLive(({ pulls }) => pulls[name]);

/** Only the process that began a run can stop it. */
export const useStartedHere = (run: RunId) => useLive(({ startedRuns }) => startedRuns.has(run));

export const useLiveTraces = () => useLive(({ traces }) => traces);

/** As much of a chat's newest turn as this window has seen. */
export function useChatTurn(chat: ChatId | null) {
  const turn = useLive(({ turns }) => (chat === null ? undefined : turns[chat])) ?? NO_TURN;
  const trace = useLive(({ traces }) => traces.find(({ id }) => id === turn.trace));
  return { trace, states: turn.states };
}
