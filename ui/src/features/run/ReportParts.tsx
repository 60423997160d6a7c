/** What a preview's report and a run's show alike. */

import { type ReactNode, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { Diagram, JsonValue, Report, StepFailure } from "@/api";
import { Tag } from "@/components/Tag";
import { Trouble } from "@/components/Trouble";
import { useLabel } from "@/i18n";

import { OutputValue } from "./OutputValue";

interface FailureProps {
  failure: StepFailure | null;
  /** It gives the step its name. */
  diagram?: Diagram;
  children?: ReactNode;
}

export function Failure({ failure, diagram, children }: FailureProps) {
  const { t } = useTranslation();
  const label = useLabel();
  const failed = diagram?.boxes.find(({ figure }) => figure.id === failure?.step)?.figure;
  return (
    <Trouble error={failure?.fault}>
      {children}
      {failed && <Tag>{t("run.failedStep", { step: label(failed.title) })}</Tag>}
      {failure?.item && <Tag>{t("run.failedItem", { item: failure.item })}</Tag>}
    </Trouble>
  );
}

/** The outputs, without those that are empty or only name the changed files again. */
export function Outputs({ report }: { report: Report }) {
  const outputs = useMemo(() => {
    const paths = new Set<JsonValue | undefined>(report.changes.map(({ path }) => path));
    const repeats = (value: JsonValue | undefined): boolean =>
      Array.isArray(value)
        ? value.every(repeats)
        : value === null || value === "" || paths.has(value);
    return Object.entries(report.outputs).filter(([, value]) => !repeats(value));
  }, [report]);
  return outputs.map(([name, value]) => (
    <section key={name}>
      <h3 className="muted small">{name.replaceAll("_", " ")}</h3>
      <OutputValue value={value} />
    </section>
  ));
}
