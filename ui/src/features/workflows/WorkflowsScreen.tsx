import { lazy, Suspense, useEffect, useEffectEvent } from "react";

import { type ConversationSummary, type DefinitionId, useCommand } from "@/api";
import { cache } from "@/api/cache";
import { Loading } from "@/components/Page";
import { WATCHING } from "@/features/run/useRun";
import type { WorkflowVisit } from "@/navigation";

import { OpenWorkflow } from "./OpenWorkflow";
import { WorkflowList } from "./WorkflowList";

const Editor = lazy(async () => ({ default: (await import("@/features/editor/Editor")).Editor }));

interface Props {
  visit: WorkflowVisit;
  onVisit: (visit: WorkflowVisit) => void;
  shown: boolean;
  conversations: ConversationSummary[];
  defaultFolder: string;
}

/**
 * The screen keeps a running workflow open while the user is elsewhere. Otherwise it returns to the
 * list.
 */
export function WorkflowsScreen(props: Props) {
  const { visit, onVisit, shown } = props;
  const leave = useEffectEvent(() => {
    if (cache.isMutating({ mutationKey: WATCHING }) === 0) onVisit({ view: "list" });
  });
  useEffect(() => {
    if (!shown) leave();
  }, [shown]);

  if (visit.view !== "edit") {
    return (shown || visit.view === "open") && <Library {...props} visit={visit} />;
  }
  const close = (id = visit.id) =>
    onVisit(id === undefined ? { view: "list" } : { view: "open", id });
  return (
    <Suspense fallback={<Loading />}>
      <Editor definition={visit.id} onClose={close} />
    </Suspense>
  );
}

function Library(props: Props & { visit: Exclude<WorkflowVisit, { view: "edit" }> }) {
  const { visit, onVisit, conversations, defaultFolder } = props;
  const runs = useCommand("runs", {}).data ?? [];
  // Where it last ran, or else where it was built.
  const folderOf = (id: DefinitionId) =>
    [...runs, ...conversations].find(({ definition_id }) => definition_id === id)?.folder ??
    defaultFolder;
  if (visit.view === "list") {
    return <WorkflowList deleted={visit.deleted} folderOf={folderOf} onVisit={onVisit} />;
  }
  const { id, toRun = false, dropped } = visit;
  return (
    <OpenWorkflow
      key={id}
      id={id}
      toRun={toRun}
      dropped={dropped}
      folder={folderOf(id)}
      onVisit={onVisit}
    />
  );
}
