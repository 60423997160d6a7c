/** Which entry a setting's control shows next, after a pick from its menu. */

import type { Field, LinkCandidate, SettingEntry, Shape, StepSetting } from "@/api";

import { type Caret, withPointer } from "./pieces";
import { testOf } from "./RuleEntry";

const TEXTUAL: Shape["kind"][] = ["text", "column", "file", "folder", "json"];

/** Whether it is a picture, a table or a PDF, which only an earlier step can give. */
export function isContent({ shape }: Pick<Field, "shape">): boolean {
  if (shape.kind === "list") return isContent({ shape: shape.item });
  return shape.kind === "image" || shape.kind === "table" || shape.kind === "pdf";
}

/** It has no value, and would usually get one from an earlier step. */
export const isUnchosen = ({ key, field }: StepSetting, entry: SettingEntry) =>
  entry.kind === "fixed" && entry.value === null && (key.kind === "items" || isContent(field));

export function blankEntry({ key, field }: StepSetting): SettingEntry {
  if (key.kind === "condition") return { kind: "rule", rule: { any: false, tests: [] } };
  if (TEXTUAL.includes(field.shape.kind)) return { kind: "text", pieces: [] };
  return { kind: "fixed", value: key.kind === "items" ? [] : null };
}

export function withCandidate(
  entry: SettingEntry,
  candidate: LinkCandidate,
  caret?: Caret,
): SettingEntry {
  const { pointer, usage } = candidate;
  if (entry.kind === "formula") {
    const { source, is_template } = entry;
    const offset = caret?.offset ?? source.length;
    const spelled = is_template ? `{{ ${candidate.source} }}` : candidate.source;
    return { ...entry, source: source.slice(0, offset) + spelled + source.slice(offset) };
  }
  if (entry.kind === "rule") {
    return {
      kind: "rule",
      rule: { ...entry.rule, tests: [...entry.rule.tests, testOf(candidate)] },
    };
  }
  switch (usage) {
    case "piece":
      return {
        kind: "text",
        pieces: withPointer(entry.kind === "text" ? entry.pieces : [], pointer, caret),
      };
    case "item":
      return {
        kind: "links",
        pointers: [...(entry.kind === "links" ? entry.pointers : []), pointer],
      };
    case "whole":
      return { kind: "link", pointer };
  }
}
