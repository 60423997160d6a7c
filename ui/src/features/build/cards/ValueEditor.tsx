import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AppError, EditableValue, JsonValue, Problem } from "@/api";
import { Button } from "@/components/Button";
import { ErrorMessage } from "@/components/ErrorMessage";
import { FieldControl } from "@/features/run/FieldControl";
import { shorten } from "@/features/run/paths";
import { spelled, startValue, toInputs } from "@/features/run/values";
import { useLabel } from "@/i18n";

import type { Conversation } from "../useConversation";
import styles from "./editing.module.css";

interface Props {
  editable: EditableValue;
  folder: string;
  conversation: Pick<Conversation, "busy" | "applyFirst">;
  refusal: AppError | null;
  /** Null clears the value. Resolves to whether the change was accepted. */
  onSave: (value: JsonValue) => Promise<boolean>;
  onClose: () => void;
}

export function ValueEditor({ editable, folder, conversation, refusal, onSave, onClose }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { busy, applyFirst } = conversation;
  const { field, value } = editable;
  const [start] = useState(() =>
    startValue(field.shape, spelled(field, value ?? field.default, label)),
  );
  const [typed, setTyped] = useState(start);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    const control = form.current?.querySelector<HTMLElement>("input, select, textarea");
    control?.focus();
    if (control instanceof HTMLInputElement) control.select();
    form.current?.scrollIntoView({ block: "nearest" });
  }, []);

  const isChanged = JSON.stringify(typed) !== JSON.stringify(start);
  useEffect(() => (isChanged ? applyFirst(save) : undefined));

  function save() {
    const given = toInputs([field], [typed])[field.name] ?? null;
    const isPath = field.shape.kind === "file" || field.shape.kind === "folder";
    return onSave(isPath && typeof given === "string" ? shorten(folder, given) : given);
  }

  const problem: Problem | undefined =
    refusal?.code === "build.bad_value"
      ? {
          code: "bad_value",
          step: null,
          field: null,
          message: refusal.message,
          hint: refusal.hint,
          zh: refusal.zh,
        }
      : undefined;
  const without =
    field.default !== null ? "useDefault" : field.optional ? "leaveOut" : "askEachRun";
  const isSet = value !== null && JSON.stringify(value) !== JSON.stringify(field.default);
  return (
    <form
      ref={form}
      className={styles.editor}
      onSubmit={(event) => {
        event.preventDefault();
        if (value !== null && !isChanged) onClose();
        else void save();
      }}
    >
      <FieldControl
        field={field}
        value={typed}
        folder={folder}
        problem={problem}
        onChange={setTyped}
      />
      {!problem && <ErrorMessage error={refusal} />}
      <div className="row wrap tight">
        <Button type="submit" variant="primary" disabled={busy}>
          {t("card.apply")}
        </Button>
        <Button onClick={onClose}>{t("cancel")}</Button>
        {isSet && (
          <Button
            variant="quiet"
            className={styles.reset}
            disabled={busy}
            onClick={() => void onSave(null)}
          >
            {t(`card.${without}`)}
          </Button>
        )}
      </div>
    </form>
  );
}
