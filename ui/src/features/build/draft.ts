/** The rows of a card, read from an answer that is still being written. Nothing in it is checked. */

import type { FigureKind } from "@/api";

const BLOCKS = {
  for: "for_each",
  if: "if",
  while: "while",
  try: "try",
  parallel: "parallel",
  "with parallel": "parallel",
} as const satisfies Record<string, FigureKind>;

export interface DraftRow {
  kind: (typeof BLOCKS)[keyof typeof BLOCKS] | "slot";
  /** The index of the action that it stands for. */
  place?: number;
  name?: string;
  node?: string;
  words?: string;
  values: string[];
  inside: DraftRow[];
}

/** It reads all three stages' answers: a list of actions, an outline of numbers, and calls. */
export function draftRows(answer: string): DraftRow[] {
  const rows: DraftRow[] = [];
  let open = [{ indent: -1, rows }];
  for (const line of answer.replace(/<think>.*?(<\/think>|$)/s, "").split("\n")) {
    const indent = line.search(/\S/);
    const row = rowOf(line.trim());
    if (!row) continue;
    open = open.filter((block) => block.indent < indent);
    open.at(-1)?.rows.push(row);
    if (row.kind !== "slot") open.push({ indent, rows: row.inside });
  }
  return rows;
}

function rowOf(line: string): DraftRow | undefined {
  const row: DraftRow = { kind: "slot", values: [], inside: [] };
  const block = Object.entries(BLOCKS).find(([start]) => new RegExp(`^${start}[ :(]`).test(line));
  const call = /^(?:\w+ = )?(\w+\.\w+)\((.*)/.exec(line);
  if (block) return { ...row, kind: block[1], words: /^for each (.*):$/.exec(line)?.[1] };
  if (/^\d+$/.test(line)) return { ...row, place: Number(line) - 1 };
  const action = /^- ([^:(]+?)(?: \(([^:)]*)\)?)?(?::\s*(.*))?$/.exec(line);
  if (action) return { ...row, name: action[2] ?? action[1], words: action[3] };
  if (!call) return undefined;
  const values = Array.from((call[2] ?? "").matchAll(/f"[^"]*"|"([^"]+)"|\b(\d[\d.]*)/g));
  return { ...row, node: call[1], values: values.flatMap((it) => it[1] ?? it[2] ?? []) };
}
