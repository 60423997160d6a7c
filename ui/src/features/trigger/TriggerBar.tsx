import { Clock, FolderInput, Mail, Webhook } from "lucide-react";
import { createElement } from "react";
import { useTranslation } from "react-i18next";

import { type TriggerView, useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { Outcome } from "@/features/run/Outcome";
import { useFormat, useLabel } from "@/i18n";

import styles from "./Trigger.module.css";

const ICONS = { schedule: Clock, folder: FolderInput, mail: Mail, webhook: Webhook };

export function TriggerState({ trigger: { armed } }: { trigger: TriggerView }) {
  const { t } = useTranslation();
  if (armed?.problem) return <Tag tone="danger">{t("trigger.troubled")}</Tag>;
  return <Tag tone={armed ? "accent" : "neutral"}>{t(armed ? "trigger.on" : "trigger.off")}</Tag>;
}

/** When a schedule that is on runs next. Nothing for any other trigger. */
export function useNextTime() {
  const { t } = useTranslation();
  const format = useFormat();
  return ({ armed }: TriggerView) =>
    armed?.next_time && t("trigger.next", { time: format.time(armed.next_time) });
}

interface Props {
  trigger: TriggerView;
  /** The version on the canvas, which is the one that would be armed. */
  version: number;
  /** Without it, nothing can be armed just now. */
  onArm?: () => void;
}

/** When a workflow starts by itself, whether that is on, and how it last went. */
export function TriggerBar({ trigger, version, onArm }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const label = useLabel();
  const nextTime = useNextTime();
  const disarm = useAction("disarm_trigger");
  const { id, armed, words } = trigger;
  const shown = useCommand("check", { source: { kind: "definition", id, version } }).data;
  const canArm = shown?.has_trigger ?? false;
  const isOutdated = armed !== null && trigger.version !== version;
  const facts = armed
    ? [
        isOutdated && t("trigger.older", { version: trigger.version }),
        shown && !canArm && t("trigger.noneHere", { version }),
        armed.url,
        nextTime(trigger),
        armed.last_run
          ? t("trigger.last", { time: format.time(armed.last_run.started_at) })
          : t("trigger.notYet"),
      ]
    : [t("trigger.offNote")];
  if (!armed && !canArm) return null;

  return (
    <section className={styles.bar} aria-label={t("trigger.title")}>
      <div className="row wrap">
        {createElement(ICONS[trigger.trigger.kind], { className: "muted" })}
        <div className={styles.words}>
          <p>
            <strong>{label(words)}</strong> <TriggerState trigger={trigger} />
          </p>
          <p className={styles.facts}>
            {facts.filter(Boolean).join(" · ")}
            {armed?.last_run && <Outcome run={armed.last_run} />}
          </p>
        </div>
        {canArm && (
          <Button disabled={!onArm} onClick={onArm}>
            {isOutdated
              ? t("trigger.renew", { version })
              : t(armed ? "trigger.rearm" : "trigger.arm")}
          </Button>
        )}
        {armed && <Button onClick={() => disarm.mutate({ id })}>{t("trigger.disarm")}</Button>}
      </div>
      <ErrorMessage error={disarm.error ?? armed?.problem} />
    </section>
  );
}
