import { Keyboard, Link2, List, MessageCircleQuestion, Rows3, SquareFunction } from "lucide-react";
import { type SyntheticEvent, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { LinkCandidate, SettingEntry, StepSetting } from "@/api";
import { useHelp } from "@/features/run/help";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import { blankEntry, isContent, isUnchosen, withCandidate } from "./entries";
import { EntryControl } from "./EntryControl";
import { isFlat } from "./FixedEntry";
import { IconButton } from "./IconButton";
import styles from "./Inspector.module.css";
import { type Asking, type MenuAction, CandidateMenu } from "./CandidateMenu";
import type { Caret } from "./pieces";
import { PickingContext } from "./pointers";
import { useControlValue } from "./store";

interface Props {
  step: string;
  setting: StepSetting;
}

/** One setting: the control that suits its value, and a menu of what else it can be. */
export function SettingControl({ step, setting }: Props) {
  const { key, field, formula, problem } = setting;
  const { t } = useTranslation();
  const label = useLabel();
  const { store, epoch } = useEditing();
  const [entry, hold] = useControlValue(shownEntry(setting), epoch);
  const [picked, setPicked] = useState<LinkCandidate[]>([]);
  const [asking, setAsking] = useState<Asking>();
  const caret = useRef<Caret>(undefined);
  const box = useRef<HTMLDivElement>(null);
  const title = label(field.title);
  const help = useHelp(field);

  function change(entry: SettingEntry) {
    hold(entry);
    store.change(JSON.stringify([step, key]), { kind: "set", step, key, entry });
  }

  function ask({ comparedWith, onPick }: Omit<Asking, "anchor">) {
    setAsking({
      anchor: box.current?.getBoundingClientRect(),
      comparedWith,
      onPick: (candidate) => {
        setPicked([...picked, candidate]);
        onPick(candidate);
      },
    });
  }

  const openMenu = () =>
    ask({
      onPick: (candidate) => {
        change(withCandidate(entry, candidate, caret.current));
        const after = caret.current && caret.current.part + 1;
        caret.current = undefined;
        requestAnimationFrame(() => focusText(after));
      },
    });

  /** Puts the caret after the result that was just inserted. */
  function focusText(part: number | undefined) {
    const text = [...(box.current?.querySelectorAll("textarea") ?? [])].at(part ?? -1);
    text?.focus();
    if (text?.dataset.part) text.setSelectionRange(0, 0);
  }

  function noteCaret({ target }: SyntheticEvent) {
    const isBox = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
    if (!isBox || target.closest(`dialog, .${styles.field}`)) return;
    caret.current = { part: Number(target.dataset.part ?? 0), offset: target.selectionStart ?? 0 };
  }

  function actions(): MenuAction[] {
    const blank = blankEntry(setting);
    const simpler = entry.kind === "formula" && setting.entry.kind !== "formula";
    const all = [
      (entry.kind !== blank.kind || isUnchosen(setting, entry)) &&
        (entry.kind === "formula" || !isContent(field)) && {
          icon: Keyboard,
          label: t(key.kind === "condition" ? "editor.candidates.rule" : "editor.candidates.type"),
          run: () => change(simpler ? setting.entry : blank),
        },
      setting.can_ask &&
        key.kind === "input" && {
          icon: MessageCircleQuestion,
          label: t("editor.candidates.ask"),
          run: () => store.edit({ kind: "ask_each_run", step, input: key.name }),
        },
      ...(field.shape.kind === "json" && entry.kind !== "fixed"
        ? [
            { icon: Rows3, label: t("editor.candidates.pairs"), value: {} },
            { icon: List, label: t("editor.candidates.list"), value: [] },
          ].map(({ value, ...it }) => ({ ...it, run: () => change({ kind: "fixed", value }) }))
        : []),
      formula !== null &&
        entry.kind !== "formula" && {
          icon: SquareFunction,
          label: t("editor.candidates.formula"),
          run: () => hold(formula),
        },
    ];
    return all.filter((action) => action !== false);
  }

  return (
    <PickingContext value={{ named: [...setting.named, ...picked], ask }}>
      <div ref={box} className={styles.setting} data-flawed={problem !== null} onBlur={noteCaret}>
        <EntryControl setting={setting} entry={entry} onChange={change} onChoose={openMenu} />
        {formula && (
          <span className={styles.source}>
            <IconButton
              icon={Link2}
              label={t("editor.candidates.open", { title })}
              aria-haspopup="dialog"
              onClick={openMenu}
            />
          </span>
        )}
        {problem ? (
          <p role="alert">{label(problem)}</p>
        ) : (
          help && <p className="muted small">{help}</p>
        )}
        {asking && (
          <CandidateMenu
            {...asking}
            step={step}
            setting={key}
            actions={asking.comparedWith ? [] : actions()}
            onClose={() => setAsking(undefined)}
          />
        )}
      </div>
    </PickingContext>
  );
}

/** Nested data from an imported file has no controls, so it is edited as a formula. */
function shownEntry({ entry, field, formula }: StepSetting) {
  const isNested = entry.kind === "fixed" && field.shape.kind === "json" && !isFlat(entry.value);
  return isNested && formula ? formula : entry;
}
