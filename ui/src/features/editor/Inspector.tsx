import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, Copy, Power, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type Inspection, type Shape, type StepSetting } from "@/api";
import { Keys } from "@/components/Keys";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { isStep } from "@/features/canvas/flow";
import { ColumnsContext } from "@/features/run/Columns";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import { IconButton } from "./IconButton";
import styles from "./Inspector.module.css";
import { ListSection } from "./ListSection";
import { SettingControl } from "./SettingControl";
import { KEYS, STEP_EDITS } from "./shortcuts";
import { TriggerForm } from "./TriggerForm";

/** A form's first fields are its main ones. */
const ALWAYS_SHOWN = 4;
const ACTIONS = [
  ["up", ArrowUp],
  ["down", ArrowDown],
  ["duplicate", Copy],
  ["toggle", Power],
  ["delete", Trash2],
] as const;

export function Inspector() {
  const { t } = useTranslation();
  const { inspection } = useEditing();
  return (
    <aside className={styles.inspector} aria-label={t("editor.inspector")}>
      {inspection ? <StepForm key={inspection.step} inspection={inspection} /> : <Guide />}
    </aside>
  );
}

function Guide() {
  const { t } = useTranslation();
  const names = [
    "add",
    "select",
    "settings",
    "up",
    "down",
    "duplicate",
    "toggle",
    "delete",
    "undo",
  ] as const;
  return (
    <div className={styles.form}>
      <h2>{t("editor.guide.title")}</h2>
      <p className="muted">{t("editor.guide.text")}</p>
      <dl className={styles.keys}>
        {names.map((name) => (
          <div key={name}>
            <dt>{t(`editor.${name}`)}</dt>
            <dd>
              <Keys keys={KEYS[name]} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function hasValue({ entry, field }: StepSetting) {
  if (entry.kind === "fixed") return entry.value !== null && entry.value !== field.default;
  if (entry.kind !== "text") return true;
  return entry.pieces.some((it) => it.kind !== "text" || ![field.default, ""].includes(it.text));
}

function namesColumns(shape: Shape): boolean {
  if (shape.kind === "list") return namesColumns(shape.item);
  if (shape.kind === "record") return shape.fields.some((field) => namesColumns(field.shape));
  return shape.kind === "column";
}

/**
 * The table's columns. They are read from the files when the step is selected or relinked, and not
 * on each keystroke.
 */
function useColumns({ step, settings }: Inspection) {
  const { view, epoch, definition } = useEditing();
  const tables = settings.filter(({ field }) => field.shape.kind === "table");
  const columns = useQuery({
    queryKey: ["draft_columns", step, epoch, tables.map(({ entry }) => entry)],
    queryFn: () => call("draft_columns", { draft: view.draft, step, existing: definition ?? null }),
    enabled: settings.some(({ field }) => namesColumns(field.shape)),
    gcTime: 0,
  });
  return columns.data ?? [];
}

function StepForm({ inspection }: { inspection: Inspection }) {
  const { step, kind, settings, sections, policy, trigger, description, disabled } = inspection;
  const { t } = useTranslation();
  const label = useLabel();
  const { store } = useEditing();
  const columns = useColumns(inspection);
  // Settled when the step is selected, so that no control moves while it is typed in.
  const [{ folded, hasPolicy }] = useState(() => {
    const isMinor = (it: StepSetting, place: number) =>
      place >= ALWAYS_SHOWN && (it.field.optional || it.field.default !== null) && !hasValue(it);
    const minor = settings.filter(isMinor).map(({ field }) => field.name);
    return { folded: minor.length > 1 ? minor : [], hasPolicy: policy.some(hasValue) };
  });
  const controls = (settings: StepSetting[]) =>
    settings.map((it) => <SettingControl key={it.field.name} step={step} setting={it} />);
  const isFolded = ({ field }: StepSetting) => folded.includes(field.name);
  const about =
    kind === "step" || kind === "slot" || kind === "branch"
      ? description && label(description)
      : t(`editor.about.${kind}`);

  return (
    <ColumnsContext value={columns}>
      <div className={styles.heading}>
        <div className="row">
          <FigureIcon figure={inspection} />
          <h2 className="grow">{label(inspection.title)}</h2>
        </div>
        <p className="muted small">{disabled ? t("editor.isOff") : about}</p>
        {isStep(inspection) && (
          <div className={styles.actions}>
            {ACTIONS.map(([name, icon]) => (
              <IconButton
                key={name}
                icon={icon}
                label={t(name === "toggle" && disabled ? "editor.switchOn" : `editor.${name}`)}
                keys={KEYS[name]}
                data-active={name === "toggle" && disabled}
                onClick={() => store.editSelected(STEP_EDITS[name])}
              />
            ))}
          </div>
        )}
      </div>
      <div className={styles.form} data-settings>
        {inspection.problems.map((problem) => (
          <p key={problem.en} className={styles.problem} role="alert">
            {label(problem)}
          </p>
        ))}
        {trigger && <TriggerForm setting={trigger} />}
        {controls(settings.filter((it) => !isFolded(it)))}
        {folded.length > 0 && (
          <details>
            <summary>{t("editor.more")}</summary>
            <div className="stack">{controls(settings.filter(isFolded))}</div>
          </details>
        )}
        {sections.map((section) => (
          <ListSection key={section.kind} inspection={inspection} section={section} />
        ))}
        {policy.length > 0 && (
          <details open={hasPolicy}>
            <summary>{t("editor.policy")}</summary>
            <div className="stack">{controls(policy)}</div>
          </details>
        )}
      </div>
    </ColumnsContext>
  );
}
