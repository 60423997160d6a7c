import { CircleAlert, Plus, Redo2, Undo2, X } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { spell } from "@/components/Keys";

import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { IconButton } from "./IconButton";
import { type Actions, KEYS } from "./shortcuts";
import { useControlValue } from "./store";

interface Props extends Actions {
  isChanged: boolean;
  isResumed: boolean;
}

export function Toolbar({ add, save, close, isChanged, isResumed }: Props) {
  const { t } = useTranslation();
  const { store, view, past, future, inspection, epoch } = useEditing();
  const [name, setName] = useControlValue(view.name, epoch);
  const problems = view.problems.filter(({ step }) => step);

  function showNextProblem() {
    const place = problems.findLastIndex(({ step }) => step === inspection?.step);
    store.select(problems[(place + 1) % problems.length]?.step ?? null);
  }

  return (
    <div className={styles.toolbar}>
      <IconButton icon={X} label={t("editor.close")} onClick={close} />
      <input
        className={styles.name}
        aria-label={t("editor.name")}
        aria-invalid={view.name === ""}
        placeholder={t("editor.name")}
        value={name}
        onChange={({ target: { value } }) => {
          setName(value);
          store.change("name", { kind: "rename", name: value });
        }}
      />
      <span className="grow muted small truncate">
        {isChanged && t(isResumed ? "editor.resumed" : "editor.unsaved")}
      </span>
      {problems.length > 0 && (
        <button type="button" className={styles.problems} onClick={showNextProblem}>
          <CircleAlert />
          {t("editor.problems", { count: problems.length })}
        </button>
      )}
      <IconButton
        icon={Undo2}
        label={t("editor.undo")}
        keys={KEYS.undo}
        disabled={past.length === 0}
        onClick={store.undo}
      />
      <IconButton
        icon={Redo2}
        label={t("editor.redo")}
        keys={KEYS.redo}
        disabled={future.length === 0}
        onClick={store.redo}
      />
      <Button title={spell(KEYS.add)} onClick={add}>
        <Plus />
        {t("editor.add")}
      </Button>
      <Button variant="primary" title={spell(KEYS.save)} onClick={save}>
        {t("editor.save")}
      </Button>
    </div>
  );
}
