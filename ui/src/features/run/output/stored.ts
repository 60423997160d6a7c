import type { Shown } from "@/api";

/**
 * How many items and characters a report stores of a step's output. It doesn't store the full
 * lengths.
 */
export const STORED_ITEMS = 20;
const STORED_CHARACTERS = 1000;

/** Whether a value from a report may have been truncated. */
export function mayBeCut(value: Shown): boolean {
  switch (value.kind) {
    case "nothing":
    case "boolean":
    case "pdf":
      return false;
    case "picture":
      return true;
    case "text":
      return value.text.length >= STORED_CHARACTERS;
    case "rows":
      return value.row_count > value.first_rows.length || value.row_count >= STORED_ITEMS;
    case "list":
      return value.items.length >= STORED_ITEMS || value.items.some(mayBeCut);
    case "record":
      return value.fields.length >= STORED_ITEMS || value.fields.some((it) => mayBeCut(it.value));
  }
}
