import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { createPortal } from "react-dom";
import { useTranslation } from "react-i18next";

import { call, type DefinitionId } from "@/api";
import { Button } from "@/components/Button";
import { Loading } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";

import styles from "./Editor.module.css";
import { keepUnsaved, readUnsaved } from "./unsaved";
import { DraftEditor } from "./DraftEditor";

interface Props {
  /** Without one, a new workflow. */
  definition?: DefinitionId;
  onClose: (saved?: DefinitionId) => void;
}

/** It covers the whole window, so that the only way out is the one that asks about changes. */
export function Editor({ definition, onClose }: Props) {
  const { t } = useTranslation();
  const opened = useQuery({
    queryKey: ["draft", definition],
    queryFn: async () => {
      const left = readUnsaved();
      const saved = await (definition
        ? call("open_draft", { id: definition })
        : call("new_draft", { name: t("editor.untitled") }));
      if (!left) return { saved };
      // An edit that changes nothing is a way to get the draft's view.
      const edit = { kind: "rename", name: left.name } as const;
      return { saved, resumed: await call("edit_draft", { draft: left.draft, edit }) };
    },
    staleTime: Infinity,
    gcTime: 0,
  });

  useEffect(() => {
    const [opener, root] = [document.activeElement, document.getElementById("root")];
    root?.setAttribute("inert", "");
    return () => {
      root?.removeAttribute("inert");
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  function close(saved?: DefinitionId) {
    keepUnsaved(null);
    onClose(saved);
  }

  return createPortal(
    <div className={styles.editor} role="dialog" aria-modal aria-label={t("editor.title")}>
      {opened.data ? (
        <DraftEditor {...opened.data} definition={definition} onClose={close} />
      ) : (
        <div className={styles.opening}>
          {opened.isPending && <Loading />}
          <ErrorMessage error={opened.error}>
            <Button onClick={() => close()}>{t("close")}</Button>
          </ErrorMessage>
        </div>
      )}
    </div>,
    document.body,
  );
}
