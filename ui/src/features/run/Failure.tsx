import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Diagram, StepFailure } from "@/api";
import { Tag } from "@/components/Tag";
import { Trouble } from "@/components/Trouble";
import { useLabel } from "@/i18n";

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
