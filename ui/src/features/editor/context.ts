import { createContext, use } from "react";

import type { DefinitionId } from "@/api";

import type { DraftState, DraftStore } from "./store";

interface Editing extends DraftState {
  store: DraftStore;
  /** Where the file dialogs open. */
  folder: string;
  /** Without one, a new workflow. */
  definition?: DefinitionId;
}

export const EditingContext = createContext<Editing | null>(null);

export function useEditing(): Editing {
  const editing = use(EditingContext);
  if (!editing) throw new Error("only the editor's parts can edit");
  return editing;
}
