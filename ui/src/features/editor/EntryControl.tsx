import type { SettingEntry, StepSetting } from "@/api";
import { Labelled } from "@/components/controls";
import { ColumnPicker } from "@/features/run/Columns";
import { useLabel } from "@/i18n";

import { blankEntry, isUnchosen } from "./entries";
import { FixedEntry } from "./FixedEntry";
import styles from "./Inspector.module.css";
import { Chooser, Token } from "./pointers";
import { RuleEntry } from "./RuleEntry";
import { TextEntry } from "./TextEntry";

interface Props {
  setting: StepSetting;
  entry: SettingEntry;
  onChange: (entry: SettingEntry) => void;
  onChoose: () => void;
}

/** The control that suits the way in which a setting is given. */
export function EntryControl({ setting, entry, onChange, onChoose }: Props) {
  const { field } = setting;
  const title = useLabel()(field.title);
  if (entry.kind === "rule") {
    const change = (rule: typeof entry.rule) => onChange({ kind: "rule", rule });
    return <RuleEntry title={title} rule={entry.rule} onChange={change} />;
  }
  if (entry.kind === "fixed" && !isUnchosen(setting, entry)) {
    return (
      <FixedEntry
        field={field}
        value={entry.value}
        onChange={(value) => onChange(value === null ? blankEntry(setting) : { ...entry, value })}
      />
    );
  }
  return (
    <Labelled label={title}>
      {(control) => {
        switch (entry.kind) {
          case "text":
            return (
              <>
                <TextEntry
                  field={field}
                  title={title}
                  control={control}
                  pieces={entry.pieces}
                  onChange={(pieces) => onChange({ kind: "text", pieces })}
                />
                {field.shape.kind === "column" && (
                  <ColumnPicker
                    title={title}
                    onPick={(text) => onChange({ kind: "text", pieces: [{ kind: "text", text }] })}
                  />
                )}
              </>
            );
          case "formula":
            return (
              <textarea
                {...control}
                className={styles.formula}
                rows={3}
                spellCheck={false}
                value={entry.source}
                onChange={({ target }) => onChange({ ...entry, source: target.value })}
              />
            );
          case "links": {
            const { pointers } = entry;
            const change = (pointers: typeof entry.pointers) => onChange({ ...entry, pointers });
            return (
              <div className="stack tight">
                {pointers.map((pointer, place) => (
                  <Token
                    key={place}
                    pointer={pointer}
                    onChange={(changed) => change(pointers.with(place, changed))}
                    onRemove={() => change(pointers.toSpliced(place, 1))}
                  />
                ))}
                <Chooser {...control} onClick={onChoose} />
              </div>
            );
          }
          default:
            return (
              <Chooser
                {...control}
                pointer={entry.kind === "link" ? entry.pointer : undefined}
                onChange={(pointer) => onChange({ kind: "link", pointer })}
                onClick={onChoose}
              />
            );
        }
      }}
    </Labelled>
  );
}
