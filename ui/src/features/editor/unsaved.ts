/** Stores the editor's unsaved changes, so that they survive quitting Tenon. */

import type { DefinitionId } from "@/api";

const KEY = "unsaved-draft.1";

interface Unsaved {
  /** Without one, a new workflow. */
  definition?: DefinitionId;
  name: string;
  draft: string;
}

export function readUnsaved() {
  return JSON.parse(localStorage.getItem(KEY) ?? "null") as Unsaved | null;
}

export function keepUnsaved(unsaved: Unsaved | null) {
  localStorage.removeItem(KEY);
  try {
    if (unsaved) localStorage.setItem(KEY, JSON.stringify(unsaved));
  } catch {
    // A draft that is too large to keep can still be edited and saved.
  }
}
