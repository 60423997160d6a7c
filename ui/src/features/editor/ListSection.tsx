import { Plus, X } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Inspection, StepSection } from "@/api";
import { Button } from "@/components/Button";
import { Input } from "@/components/controls";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import { IconButton } from "./IconButton";
import styles from "./Inspector.module.css";
import { SettingControl } from "./SettingControl";
import { useControlValue } from "./store";

interface Props {
  inspection: Inspection;
  section: StepSection;
}

/** The heading for a list of results, which differs for a loop, a branch and the whole workflow. */
function topicOf({ inspection, section: { kind } }: Props) {
  if (kind !== "results") return kind;
  if (inspection.kind === "end") return "outputs";
  return inspection.kind === "for_each" || inspection.kind === "while" ? "gathered" : "handed";
}

/** A step's branches, lanes or named values, or the workflow's inputs. */
export function ListSection(props: Props) {
  const { step } = props.inspection;
  const { kind: section, items, can_add, can_remove } = props.section;
  const { t } = useTranslation();
  const label = useLabel();
  const { store } = useEditing();
  const topic = topicOf(props);
  const numbered = (place: number) => t(`editor.sections.${topic}.item`, { number: place + 1 });

  return (
    <section className={styles.section}>
      <h3>{t(`editor.sections.${topic}.title`)}</h3>
      <p className="muted small">{t(`editor.sections.${topic}.note`)}</p>
      {items.map(({ name, settings }, place) => (
        <div key={place} className={styles.item} role="group" aria-label={numbered(place)}>
          <div className="row">
            {name ? (
              <NameBox
                name={label(name)}
                onRename={(name) => store.edit({ kind: "rename_item", step, section, place, name })}
              />
            ) : (
              <strong className="grow">{numbered(place)}</strong>
            )}
            {can_remove && (
              <IconButton
                icon={X}
                label={t("removeNamed", { name: name ? label(name) : numbered(place) })}
                onClick={() => store.edit({ kind: "remove_item", step, section, place })}
              />
            )}
          </div>
          {settings.map((setting, at) => (
            // Another kind of answer needs another control.
            <SettingControl
              key={`${at} ${JSON.stringify(setting.field.shape)}`}
              {...{ step, setting }}
            />
          ))}
        </div>
      ))}
      {can_add && (
        <Button
          onClick={() =>
            store.edit({ kind: "add_item", step, section, name: numbered(items.length) })
          }
        >
          <Plus />
          {t(`editor.sections.${topic}.add`)}
        </Button>
      )}
    </section>
  );
}

/** Other steps know a value by its name, so that changes only once it is typed in full. */
function NameBox({ name, onRename }: { name: string; onRename: (name: string) => void }) {
  const { t } = useTranslation();
  const [typed, hold] = useControlValue(name, useEditing().epoch);
  const finish = () => {
    if (typed !== name) onRename(typed);
  };
  return (
    <Input
      aria-label={t("editor.itemName")}
      value={typed}
      onChange={({ target }) => hold(target.value)}
      onBlur={finish}
      onKeyDown={({ key }) => {
        if (key === "Enter") finish();
      }}
    />
  );
}
