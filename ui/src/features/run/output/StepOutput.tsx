import { ArrowLeft } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Figure, RunReport, RunId } from "@/api";
import { Button } from "@/components/Button";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat, useLabel } from "@/i18n";

import { failuresOf } from "../steps";
import { Outputs } from "./Outputs";

export function StepHeading({ step, onBack }: { step: Figure; onBack: () => void }) {
  const { t } = useTranslation();
  const label = useLabel();
  return (
    <>
      <Button variant="quiet" aria-label={t("output.back")} onClick={onBack}>
        <ArrowLeft />
      </Button>
      <span className="truncate">{t("output.of", { step: label(step.title) })}</span>
    </>
  );
}

/** How one step of a run or a preview went, and what it gave. */
export function StepOutput({ run, report, step }: { run: RunId; report: RunReport; step: string }) {
  const { t } = useTranslation();
  const { duration } = useFormat();
  const record = report.steps.find((it) => it.step === step);
  if (!record) return <p className="muted">{t("output.notRun")}</p>;

  const { passes: count, history } = record;
  const failures = failuresOf(record);
  const hasGiven = history.some(({ fault }) => !fault);
  if (!hasGiven && failures.length === 0) return <p className="muted">{t("output.stopped")}</p>;
  const time = duration(record.milliseconds);
  return (
    <>
      {hasGiven && (
        <>
          <p className="muted small">
            {count > 1 ? t("output.often", { count, time }) : t("output.once", { time })}{" "}
            {report.withheld.length > 0 && t("output.standIn")}
          </p>
          <Outputs key={step} owner={{ run, step }}>
            <p className="muted">{t("output.nothing")}</p>
          </Outputs>
        </>
      )}
      {failures.map(({ number, fault }) => (
        <ErrorMessage key={number} error={fault}>
          {count > 1 && <Tag>{t("output.pass", { number })}</Tag>}
        </ErrorMessage>
      ))}
    </>
  );
}
