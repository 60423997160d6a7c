import { Plus, X } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Field, Problem } from "@/api";
import { Button } from "@/components/Button";
import { Checkbox, type ControlProps, Input, Labelled, Select } from "@/components/controls";
import { PathInput } from "@/components/PathInput";
import { useLabel, useLanguage } from "@/i18n";
import { explain } from "@/i18n/errors";

import { ColumnPicker } from "./Columns";
import { useHelp, withoutHelp } from "./help";
import styles from "./Run.module.css";
import { type FormValue, partsOf, startValue } from "./values";

/** The characters of help that fit under a narrow control. */
const SHORT_HELP = 20;

interface Props {
  field: Field;
  value: FormValue | undefined;
  /** Where the file dialogs open. */
  folder: string;
  problem?: Problem;
  onChange: (value: FormValue) => void;
}

/** The control that suits a field's shape. */
export function FieldControl(props: Props) {
  const { field, value, problem, onChange } = props;
  const { t } = useTranslation();
  const error = useFieldError(field, problem);
  const title = useLabel()(field.title);
  const help = useHelp(field);
  const { kind } = field.shape;
  const isWide = ["file", "folder", "text"].includes(kind) || (help?.length ?? 0) > SHORT_HELP;

  if (kind === "boolean") {
    return (
      <div className={help && styles.wide}>
        <Checkbox
          label={title}
          checked={value === true}
          onChange={(e) => onChange(e.target.checked)}
        />
        {help && <p className="muted small">{help}</p>}
      </div>
    );
  }
  if (kind === "list" || kind === "record") {
    return (
      <fieldset className={styles.group}>
        <legend>{title}</legend>
        {help && <p className="muted small">{help}</p>}
        <Parts {...props} />
        {error && <p role="alert">{error}</p>}
      </fieldset>
    );
  }
  return (
    <div className={isWide ? styles.wide : undefined}>
      <Labelled label={title} note={help} error={error}>
        {(control) => (
          <Single {...props} control={control} blank={field.optional ? t("run.optional") : ""} />
        )}
      </Labelled>
    </div>
  );
}

/** The error to show under a field, worded for its type and range where possible. */
function useFieldError({ shape: { kind }, minimum, maximum }: Field, problem: Problem | undefined) {
  const { t } = useTranslation();
  const language = useLanguage();
  if (!problem) return undefined;
  if (problem.code === "missing_input") return t("run.needed");
  if (kind === "list" || kind === "record") return t("run.expect.parts");
  if (kind === "integer" || kind === "number" || kind === "date") {
    const least = minimum !== null && t("run.expect.minimum", { minimum });
    const most = maximum !== null && t("run.expect.maximum", { maximum });
    return [t(`run.expect.${kind}`), least, most].filter(Boolean).join(" ");
  }
  return explain(problem, language).what;
}

function Single(props: Props & { control: ControlProps; blank: string }) {
  const { field, folder, control, blank, onChange } = props;
  const { shape, minimum, maximum } = field;
  const label = useLabel();
  const value = typeof props.value === "string" ? props.value : "";
  const typed = {
    ...control,
    value,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };

  switch (shape.kind) {
    case "file":
    case "folder": {
      const pick = shape.kind === "file" && shape.access === "write" ? "new-file" : shape.kind;
      const path = { ...control, value, placeholder: blank, onChange };
      return <PathInput {...path} pick={pick} folder={folder} />;
    }
    case "choice":
      return (
        <Select {...typed}>
          {field.default === null && <option value="">{blank}</option>}
          {shape.options.map((option) => (
            <option key={option.value} value={option.value}>
              {label(option.title)}
            </option>
          ))}
        </Select>
      );
    case "integer":
    case "number": {
      // An input of type number would report a typo as "", which would pass as no value.
      const range = minimum !== null && maximum !== null ? `${minimum}–${maximum}` : "";
      return <Input {...typed} inputMode="decimal" placeholder={blank || range} />;
    }
    case "column":
      return (
        <>
          <Input {...typed} placeholder={blank} />
          <ColumnPicker title={label(field.title)} onPick={onChange} />
        </>
      );
    case "date":
      return <Input {...typed} placeholder="2024-03-05" />;
    default:
      return <Input {...typed} placeholder={blank} />;
  }
}

function Parts({ field, value, folder, onChange }: Props) {
  const { t } = useTranslation();
  const { shape } = field;
  const parts = partsOf(value);
  const part = (inner: Field, place: number) => (
    <FieldControl
      key={place}
      field={inner}
      value={parts[place]}
      folder={folder}
      onChange={(changed) => onChange(parts.with(place, changed))}
    />
  );

  if (shape.kind === "record") return <div className={styles.fields}>{shape.fields.map(part)}</div>;
  if (shape.kind !== "list") return null;

  const item = (place: number): Field => {
    const title = t("run.item", { number: place + 1 });
    const own = { shape: shape.item, title: { en: title, zh: title }, default: null };
    return { ...withoutHelp(field), ...own };
  };
  return (
    <>
      {parts.map((_, place) => (
        <div key={place} className={styles.item}>
          {part(item(place), place)}
          <Button
            aria-label={t("run.removeItem", { number: place + 1 })}
            onClick={() => onChange(parts.toSpliced(place, 1))}
          >
            <X />
          </Button>
        </div>
      ))}
      <Button variant="quiet" onClick={() => onChange([...parts, startValue(shape.item, null)])}>
        <Plus />
        {t("run.addItem")}
      </Button>
    </>
  );
}
