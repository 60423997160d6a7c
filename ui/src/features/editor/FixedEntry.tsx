import { Plus, X } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Field, JsonValue } from "@/api";
import { Button } from "@/components/Button";
import { Input } from "@/components/controls";
import { FieldControl } from "@/features/run/FieldControl";
import { withoutHelp } from "@/features/run/help";
import { startValue, toInputs } from "@/features/run/values";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import { IconButton } from "./IconButton";
import styles from "./Inspector.module.css";
import { useControlValue } from "./store";

interface Props {
  field: Field;
  value: JsonValue;
  onChange: (value: JsonValue) => void;
}

/** Whether controls can show all of a value that may be anything. */
export const isFlat = (value: JsonValue) =>
  Array.isArray(value)
    ? value.every((item) => typeof item === "string")
    : Object.values(value ?? {}).every((item) => typeof item !== "object");

/** A value that is the same in every run. */
export function FixedEntry(props: Props) {
  const { field, value } = props;
  if (field.shape.kind !== "json") return <FormEntry {...props} />;
  if (!Array.isArray(value)) return <Pairs {...props} />;
  return (
    <FormEntry
      {...props}
      field={{ ...field, shape: { kind: "list", item: { kind: "text" } } }}
      onChange={(items) => props.onChange(items ?? [])}
    />
  );
}

function FormEntry({ field, value, onChange }: Props) {
  const { folder, epoch } = useEditing();
  const [held, hold] = useControlValue(startValue(field.shape, value ?? field.default), epoch);
  return (
    <FieldControl
      field={withoutHelp(field)}
      value={held}
      folder={folder}
      onChange={(changed) => {
        hold(changed);
        onChange(Object.values(toInputs([field], [changed]))[0] ?? null);
      }}
    />
  );
}

type Pair = [name: string, value: string | number | boolean];

/** Names with values, such as a request's headers. */
function Pairs({ field, value, onChange }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const given = Object.entries(value ?? {}) as Pair[];
  const [pairs, hold] = useControlValue<Pair[]>(
    given.length ? given : [["", ""]],
    useEditing().epoch,
  );
  function change(pairs: Pair[]) {
    hold(pairs);
    onChange(Object.fromEntries(pairs.filter(([name]) => name)));
  }
  return (
    <div className={styles.rows} role="group" aria-label={label(field.title)}>
      <p>{label(field.title)}</p>
      {pairs.map(([name, value], place) => (
        <div key={place} className="row">
          <Input
            aria-label={t("editor.pairs.name")}
            placeholder={t("editor.pairs.name")}
            value={name}
            onChange={({ target }) => change(pairs.with(place, [target.value, value]))}
          />
          <Input
            aria-label={t("editor.pairs.value")}
            placeholder={t("editor.pairs.value")}
            value={String(value)}
            onChange={({ target }) => change(pairs.with(place, [name, target.value]))}
          />
          <IconButton
            icon={X}
            label={t("removeNamed", { name })}
            onClick={() => change(pairs.toSpliced(place, 1))}
          />
        </div>
      ))}
      <Button variant="quiet" onClick={() => change([...pairs, ["", ""]])}>
        <Plus />
        {t("editor.pairs.add")}
      </Button>
    </div>
  );
}
