import { useTranslation } from "react-i18next";

import type { Choice, Trigger, TriggerSetting, WatchedFolder, WatchedMailbox } from "@/api";
import { Input, Labelled, Select } from "@/components/controls";
import { PathInput } from "@/components/PathInput";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import styles from "./Inspector.module.css";
import { FIRST_TIMING, fromCron, INTERVALS, RHYTHMS, type Timing, toCron } from "./schedule";
import { useControlValue } from "./store";

const FIRST: Record<Trigger["kind"], Trigger> = {
  schedule: { kind: "schedule", cron: toCron(FIRST_TIMING) },
  folder: { kind: "folder", folder: "" },
  mail: { kind: "mail" },
  webhook: { kind: "webhook" },
};

export function TriggerForm({ setting }: { setting: TriggerSetting }) {
  const { t } = useTranslation();
  const label = useLabel();
  const { store, epoch } = useEditing();
  const [trigger, hold] = useControlValue(setting.trigger, epoch);
  function change(trigger: Trigger) {
    hold(trigger);
    store.change("trigger", { kind: "set_trigger", trigger });
  }

  return (
    <div className="stack">
      <Labelled label={t("editor.trigger.title")}>
        {(control) => (
          <Select
            {...control}
            value={trigger?.kind ?? ""}
            onChange={({ target }) =>
              // Changing the kind can add or remove an input, so all controls reload from the
              // draft.
              store.edit({
                kind: "set_trigger",
                trigger: Object.values(FIRST).find(({ kind }) => kind === target.value) ?? null,
              })
            }
          >
            <option value="">{t("editor.trigger.none")}</option>
            {Object.values(FIRST).map(({ kind }) => (
              <option key={kind} value={kind}>
                {t(`editor.trigger.${kind}`)}
              </option>
            ))}
          </Select>
        )}
      </Labelled>
      {trigger?.kind === "schedule" && (
        <ScheduleForm cron={trigger.cron} onChange={(cron) => change({ ...trigger, cron })} />
      )}
      {trigger?.kind === "folder" && (
        <FolderForm
          watched={trigger}
          kinds={setting.file_kinds}
          onChange={(part) => change({ ...trigger, ...part })}
        />
      )}
      {trigger?.kind === "mail" && (
        <MailForm watched={trigger} onChange={(part) => change({ ...trigger, ...part })} />
      )}
      {setting.problem ? (
        <p className={styles.problem} role="alert">
          {label(setting.problem)}
        </p>
      ) : (
        setting.words && (
          <p className="muted small">{t("editor.trigger.note", { when: label(setting.words) })}</p>
        )
      )}
    </div>
  );
}

const from = (first: number, count: number) => Array.from({ length: count }, (_, n) => first + n);

function ScheduleForm({ cron, onChange }: { cron: string; onChange: (cron: string) => void }) {
  const { t, i18n } = useTranslation();
  const [isCustom, setCustom] = useControlValue(fromCron(cron) === undefined, useEditing().epoch);
  const timing = isCustom ? undefined : fromCron(cron);
  const padded = (number: number) => String(number).padStart(2, "0");
  // The year 2023 began on a Sunday.
  const weekday = (number: number) =>
    new Date(2023, 0, number + 1).toLocaleDateString(i18n.language, { weekday: "long" });

  const pick = (name: Exclude<keyof Timing, "rhythm">, numbers: number[], show = padded) =>
    timing && (
      <Labelled label={t(`editor.trigger.${name}`)}>
        {(control) => (
          <Select
            {...control}
            value={timing[name]}
            onChange={({ target }) => onChange(toCron({ ...timing, [name]: Number(target.value) }))}
          >
            {numbers.map((number) => (
              <option key={number} value={number}>
                {show(number)}
              </option>
            ))}
          </Select>
        )}
      </Labelled>
    );

  return (
    <>
      <Labelled label={t("editor.trigger.rhythm")}>
        {(control) => (
          <Select
            {...control}
            value={timing?.rhythm ?? ""}
            onChange={({ target }) => {
              const rhythm = RHYTHMS.find((it) => it === target.value);
              setCustom(rhythm === undefined);
              if (rhythm) onChange(toCron({ ...(timing ?? FIRST_TIMING), rhythm }));
            }}
          >
            {RHYTHMS.map((rhythm) => (
              <option key={rhythm} value={rhythm}>
                {t(`editor.trigger.rhythms.${rhythm}`)}
              </option>
            ))}
            <option value="">{t("editor.trigger.rhythms.custom")}</option>
          </Select>
        )}
      </Labelled>
      {timing ? (
        <div className={styles.columns}>
          {timing.rhythm === "weekly" && pick("weekday", from(0, 7), weekday)}
          {timing.rhythm === "monthly" && pick("day", from(1, 31), String)}
          {!["minutes", "hourly"].includes(timing.rhythm) && pick("hour", from(0, 24))}
          {timing.rhythm === "minutes"
            ? pick("interval", INTERVALS, String)
            : pick("minute", from(0, 60))}
        </div>
      ) : (
        <Labelled label={t("editor.trigger.cron")} note={t("editor.trigger.cronNote")}>
          {(control) => (
            <Input {...control} value={cron} onChange={({ target }) => onChange(target.value)} />
          )}
        </Labelled>
      )}
    </>
  );
}

interface MailProps {
  watched: WatchedMailbox;
  onChange: (part: WatchedMailbox) => void;
}

function MailForm({ watched, onChange }: MailProps) {
  const { t } = useTranslation();
  return (["sender", "subject", "folder", "account"] as const).map((name) => (
    <Labelled key={name} label={t(`editor.trigger.mailbox.${name}`)}>
      {(control) => (
        <Input
          {...control}
          placeholder={t(`editor.trigger.mailboxDefaults.${name}`)}
          value={watched[name] ?? ""}
          onChange={({ target }) => onChange({ [name]: target.value || undefined })}
        />
      )}
    </Labelled>
  ));
}

interface FolderProps {
  watched: WatchedFolder;
  kinds: Choice[];
  onChange: (part: Partial<WatchedFolder>) => void;
}

function FolderForm({ watched, kinds, onChange }: FolderProps) {
  const { t } = useTranslation();
  const label = useLabel();
  const { folder } = useEditing();
  return (
    <>
      <Labelled label={t("editor.trigger.watched")}>
        {(control) => (
          <PathInput
            {...control}
            pick="folder"
            folder={folder}
            value={watched.folder}
            onChange={(folder) => onChange({ folder })}
          />
        )}
      </Labelled>
      <div className={styles.columns}>
        <Labelled label={t("editor.trigger.fileKind")}>
          {(control) => (
            <Select
              {...control}
              value={watched.file_kind ?? kinds[0]?.value}
              onChange={({ target }) =>
                onChange({ file_kind: target.selectedIndex > 0 ? target.value : undefined })
              }
            >
              {kinds.map(({ value, title }) => (
                <option key={value} value={value}>
                  {label(title)}
                </option>
              ))}
            </Select>
          )}
        </Labelled>
        <Labelled label={t("editor.trigger.pattern")}>
          {(control) => (
            <Input
              {...control}
              placeholder="IMG_*"
              value={watched.pattern ?? ""}
              onChange={({ target }) => onChange({ pattern: target.value || undefined })}
            />
          )}
        </Labelled>
      </div>
    </>
  );
}
