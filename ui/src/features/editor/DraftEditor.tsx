import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { useTranslation } from "react-i18next";

import { type DefinitionId, type DraftPlace, type DraftView, useCommand } from "@/api";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel } from "@/i18n";

import { EditingContext } from "./context";
import { EditableCanvas } from "./EditableCanvas";
import styles from "./Editor.module.css";
import { Inspector } from "./Inspector";
import { Palette } from "./Palette";
import { useShortcuts } from "./shortcuts";
import { DraftStore } from "./store";
import { Toolbar } from "./Toolbar";
import { keepUnsaved } from "./unsaved";

interface Props {
  saved: DraftView;
  /** The changes that were not saved when Tenon last quit. */
  resumed?: DraftView;
  definition?: DefinitionId;
  onClose: (saved?: DefinitionId) => void;
}

/** Commits a name or an input method's text, which otherwise happens only on blur. */
function finishTyping() {
  const box = document.activeElement;
  if (!(box instanceof HTMLElement)) return;
  box.blur();
  box.focus();
}

export function DraftEditor({ saved, resumed, definition, onClose }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const [store] = useState(() => new DraftStore(saved, resumed));
  const state = useSyncExternalStore(store.subscribe, store.read);
  const folder = useCommand("status", {}).data?.default_folder ?? "";
  const [addingAt, setAddingAt] = useState<DraftPlace>();
  const [isLeaving, setLeaving] = useState(false);

  const { name, draft } = state.view;
  const isChanged = draft !== saved.draft;
  useEffect(
    () => keepUnsaved(isChanged ? { definition, name, draft } : null),
    [isChanged, definition, name, draft],
  );

  const saving = useMutation({
    mutationFn: async () => {
      const errorBefore = store.read().error;
      finishTyping();
      const { draft, problems } = await store.settled();
      // What was just typed has been refused, and the editor stays to say why.
      if (![null, errorBefore].includes(store.read().error)) return draft;
      if (problems[0]?.step) store.select(problems[0].step);
      if (problems.length === 0) onClose(await store.save(definition ?? null));
      return draft;
    },
  });
  const [problem] = saving.data === draft ? state.view.problems : [];

  const sheet = useRef<HTMLDivElement>(null);
  const focusCanvas = () => sheet.current?.querySelector<HTMLElement>("[role=figure]")?.focus();
  useEffect(focusCanvas, []);

  async function add() {
    const { gaps } = await store.settled();
    setAddingAt(store.read().inspection?.next_place ?? gaps.at(-1)?.place);
  }

  async function close() {
    if ((await store.settled()).draft === saved.draft) onClose();
    else setLeaving(true);
  }

  const actions = {
    add: () => void add(),
    close: () => void close(),
    save: () => {
      if (!saving.isPending) saving.mutate();
    },
  };
  useShortcuts(store, actions);

  return (
    <EditingContext value={{ ...state, store, folder, definition }}>
      <Toolbar {...actions} isChanged={isChanged} isResumed={state.view === resumed} />
      <div className={styles.body}>
        <div ref={sheet} className={styles.sheet}>
          <EditableCanvas onAdd={setAddingAt} />
          <div className={styles.notice}>
            <ErrorMessage error={state.error ?? saving.error} />
            {problem && (
              <p role="alert">{t("editor.notSaved", { problem: label(problem.text) })}</p>
            )}
          </div>
        </div>
        <Inspector />
      </div>
      {addingAt && (
        <Palette
          onPick={(step) => store.edit({ kind: "insert", new: step, at: addingAt })}
          onClose={() => {
            setAddingAt(undefined);
            requestAnimationFrame(focusCanvas);
          }}
        />
      )}
      {isLeaving && (
        <ConfirmDialog
          title={t("editor.leave.title")}
          confirm={t("editor.leave.confirm")}
          onClose={() => setLeaving(false)}
          onConfirm={() => onClose()}
        >
          {t("editor.leave.text")}
        </ConfirmDialog>
      )}
    </EditingContext>
  );
}
