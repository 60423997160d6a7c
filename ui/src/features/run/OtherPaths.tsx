import { useTranslation } from "react-i18next";

import type { Field, JsonValue } from "@/api";
import { useLabel } from "@/i18n";

/** Lists the paths that a run used in place of those shown on the canvas. */
export function OtherPaths({ fields, inputs }: { fields: Field[]; inputs: JsonValue }) {
  const { t } = useTranslation();
  const label = useLabel();
  const given = new Map<string, JsonValue | undefined>(Object.entries(inputs ?? {}));
  const lines = fields.flatMap(({ name, title, shape, default: own }) => {
    const value = given.get(name) ?? own;
    const isPath = shape.kind === "file" || shape.kind === "folder";
    if (!isPath || typeof own !== "string" || value === own) return [];
    const paths = (Array.isArray(value) ? value : [value]).filter((it) => typeof it === "string");
    return t("reuse.instead", { title: label(title), path: paths.join(t("listSeparator")), own });
  });
  return lines.map((line) => (
    <p key={line} className="muted small truncate" title={line}>
      {line}
    </p>
  ));
}
