/** Which lines, rows and columns differ between two excerpts of a file. */

import { diffArrays } from "diff";

import type { FileExcerpt, TableExcerpt } from "@/api";

/** How much of a text an excerpt holds. */
const EXCERPT_CHARACTERS = 2000;

/** For each line or row, and for each column, whether the other side lacks it. */
export interface Marks {
  rows: boolean[];
  columns: boolean[];
}

const UNMARKED: Marks = { rows: [], columns: [] };

export const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);

export function isCut(excerpt: FileExcerpt | null): boolean {
  if (excerpt?.kind === "text") return Array.from(excerpt.text).length >= EXCERPT_CHARACTERS;
  return excerpt?.kind === "table" && excerpt.row_count > excerpt.first_rows.length;
}

export function differences(before: FileExcerpt | null, after: FileExcerpt | null): [Marks, Marks] {
  const cut = { before: isCut(before), after: isCut(after) };
  if (before?.kind === "text" && after?.kind === "text") {
    const [gone, come] = unmatched(linesOf(before.text), linesOf(after.text), cut);
    return [
      { rows: gone, columns: [] },
      { rows: come, columns: [] },
    ];
  }
  if (before?.kind === "table" && after?.kind === "table") {
    const shared = before.columns.filter((name) => after.columns.includes(name));
    const keys = ({ columns, first_rows }: TableExcerpt) =>
      first_rows.map((row) => JSON.stringify(shared.map((name) => row[columns.indexOf(name)])));
    const own = ({ columns }: TableExcerpt) => columns.map((name) => !shared.includes(name));
    const [gone, come] = unmatched(keys(before), keys(after), cut);
    return [
      { rows: gone, columns: own(before) },
      { rows: come, columns: own(after) },
    ];
  }
  return [UNMARKED, UNMARKED];
}

function unmatched(before: string[], after: string[], cut: { before: boolean; after: boolean }) {
  const [gone, come]: [boolean[], boolean[]] = [[], []];
  const parts = diffArrays(before, after);
  parts.forEach(({ added, removed, value }, place) => {
    // What only runs on past the other side's excerpt may well be in the rest of that file.
    const runsOn = place === parts.length - 1 && !parts[place - 1]?.removed;
    if (!added) gone.push(...value.map(() => removed && !(runsOn && cut.after)));
    if (!removed) come.push(...value.map(() => added && !(runsOn && cut.before)));
  });
  return [gone, come] as const;
}
