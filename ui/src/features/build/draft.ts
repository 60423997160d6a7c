/** The rows of a card, read from an answer that is still being written. Nothing in it is checked. */

import type { FigureKind, JsonValue } from "@/api";

const BLOCKS = ["for_each", "if", "while", "try", "parallel"] as const satisfies FigureKind[];
/** The keys under which the three stages' answers list actions, blocks or steps. */
const LISTS = "actions blocks steps body do then branches else otherwise catch lanes".split(" ");

export interface DraftRow {
  kind: (typeof BLOCKS)[number] | "slot";
  /** Of the action that it stands for. */
  id?: string;
  name?: string;
  node?: string;
  words?: string;
  values: string[];
  inside: DraftRow[];
}

type Entries = Partial<Record<string, JsonValue>>;

const entriesOf = (value: JsonValue | undefined): Entries =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
const textOf = (value: JsonValue | undefined) => (typeof value === "string" ? value : undefined);

export function draftRows(answer: JsonValue): DraftRow[] {
  return LISTS.flatMap((key) => rowsOf(entriesOf(answer)[key]));
}

function rowsOf(value: JsonValue | undefined): DraftRow[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap(rowsOf);
  const entries = entriesOf(value);
  const kind = BLOCKS.find((kind) => kind in entries || entries.kind === kind);
  const inside = draftRows(value);
  if (kind) return [{ kind, words: textOf(entries[kind]), values: [], inside }];
  if ("condition" in entries) return inside;
  const row: DraftRow = {
    kind: "slot",
    id: textOf(value) ?? textOf(entries.id),
    name: textOf(entries.name),
    node: textOf(entries.node),
    words: textOf(entries.words),
    values: Object.values(entriesOf(entries.arguments))
      .filter((value) => typeof value === "string" || typeof value === "number")
      .map(String)
      .filter(Boolean),
    inside,
  };
  return (row.id ?? row.name) ? [row] : [];
}
