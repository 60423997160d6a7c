import type { DefinitionId } from "@/api";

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
