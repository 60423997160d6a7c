/** Derives a conversation's current state from its session, which only Rust changes. */

import type { SkeletonBlock, Requirement, Session, Stage, StageRecord } from "@/api";

export const STAGES = ["requirement", "skeleton", "selection"] as const satisfies Stage[];

/** The three stages, and the building that follows them. */
export const PARTS = [...STAGES, "built"] as const;
export type Part = (typeof PARTS)[number];

/** The stage that is being worked on or waits for the user. Nothing before the request or at the end. */
function currentStage({ stages, pending, finished }: Session): Stage | undefined {
  if (pending?.kind === "run" && STAGES.indexOf(pending.stage) >= stages.length) {
    return pending.stage;
  }
  return finished ? undefined : stages.at(-1)?.stage;
}

/** Whether the pending work is a correction, so that the cards still stand as they were. */
export function isCorrecting({ stages, pending }: Session): boolean {
  const results = stages.filter(({ output }) => output.kind !== "obstacle");
  if (pending?.kind === "run") return results.some(({ stage }) => stage === pending.stage);
  return pending?.kind === "read" && results.length > 0;
}

export function stateOf(session: Session, part: Part): "done" | "current" | "ahead" {
  if (session.finished) return "done";
  const current = currentStage(session);
  if (part === current) return "current";
  return current && PARTS.indexOf(part) < PARTS.indexOf(current) ? "done" : "ahead";
}

/** The results that are lost by going back to `stage`. */
export function clearedBy(session: Session, stage: Stage): StageRecord[] {
  return session.stages.slice(STAGES.indexOf(stage) + 1);
}

export function requirementOf({ stages }: Session): Requirement | undefined {
  const output = stages[0]?.output;
  return output?.kind === "requirement" ? output.value : undefined;
}

/** Every block, at any depth. */
export function allBlocks(blocks: SkeletonBlock[]): SkeletonBlock[] {
  return blocks.flatMap((block) => [block, ...allBlocks(childrenOf(block))]);
}

function childrenOf(block: SkeletonBlock): SkeletonBlock[] {
  switch (block.kind) {
    case "slot":
      return [];
    case "for_each":
    case "while":
      return block.body;
    case "if":
      return [
        ...block.then,
        ...(block.else_if ?? []).flatMap(({ then }) => then),
        ...block.otherwise,
      ];
    case "parallel":
      return block.lanes.flat();
    case "try":
      return [...block.body, ...block.catch];
  }
}
