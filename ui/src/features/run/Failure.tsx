import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Diagram, RunReport, StepFailure } from "@/api";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat, useLabel } from "@/i18n";

import styles from "./Run.module.css";
import { failuresOf } from "./steps";

interface FailureProps {
  failure: StepFailure | null;
  /** For looking up the step's name. */
  diagram?: Diagram;
  children?: ReactNode;
}

export function Failure({ failure, diagram, children }: FailureProps) {
  const { t } = useTranslation();
  const label = useLabel();
  const failed = diagram?.boxes.find(({ figure }) => figure.id === failure?.step)?.figure;
  return (
    <ErrorMessage error={failure?.fault}>
      {children}
      {failed && <Tag>{t("run.failedStep", { step: label(failed.title) })}</Tag>}
      {failure?.item && <Tag>{t("run.failedItem", { item: failure.item })}</Tag>}
    </ErrorMessage>
  );
}

/** Lists the steps whose failures a loop or a catch handled, if there are any. */
export function HandledFailures({ report, diagram }: { report: RunReport; diagram?: Diagram }) {
  const { t } = useTranslation();
  const label = useLabel();
  const format = useFormat();
  const failed = new Set(
    report.steps.filter((it) => failuresOf(it).length > 0).map((it) => it.step),
  );
  const titles = (diagram?.boxes ?? [])
    .filter(({ figure }) => figure.kind === "step" && failed.has(figure.id))
    .map(({ figure }) => t("quoted", { words: label(figure.title) }));
  if (report.status !== "succeeded" || titles.length === 0) return null;
  return (
    <p className={styles.wentOn}>
      <TriangleAlert />
      {t("output.wentOn", { steps: format.list(titles) })}
    </p>
  );
}
