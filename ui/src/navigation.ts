/** How a screen opens another without importing it. The shell provides the functions. */

import { createContext, use } from "react";

import type { ChatId, ConversationId, DefinitionId } from "@/api";

export type Screen = "build" | "workflows" | "runs" | "teams" | "activity" | "settings";

/** What the Workflows screen shows. */
export type WorkflowVisit =
  | {
      view: "list";
      /** It has just been deleted, so the way back is offered. */
      deleted?: DefinitionId;
    }
  | { view: "open"; id: DefinitionId; toRun?: boolean; dropped?: string[] }
  /** Without an id, a new workflow. */
  | { view: "edit"; id?: DefinitionId };

export interface Navigation {
  show: (screen: Screen) => void;
  /** Without an id, a new conversation. */
  openConversation: (id: ConversationId | null) => void;
  openChat: (id: ChatId | null) => void;
  openWorkflow: (visit: WorkflowVisit) => void;
}

export const NavigationContext = createContext<Navigation | null>(null);

export function useNavigation(): Navigation {
  const navigation = use(NavigationContext);
  if (!navigation) throw new Error("only the shell's screens can navigate");
  return navigation;
}
