import { createContext, use } from "react";

import type { ChatId, ConversationId } from "@/api";
import type { WorkflowVisit } from "@/features/workflows/visit";

export type Screen = "build" | "workflows" | "runs" | "teams" | "activity" | "settings";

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
