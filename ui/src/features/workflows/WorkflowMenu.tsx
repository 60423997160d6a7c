import { useMutation } from "@tanstack/react-query";
import { Copy, Pencil, Share, TextCursorInput, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type DefinitionId, type Dependents, useAction } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Input, Labelled } from "@/components/controls";
import { Dialog, DialogActions } from "@/components/Dialog";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat } from "@/i18n";
import type { WorkflowVisit } from "@/navigation";

import { ExportDialog } from "./ExportDialog";
import { Menu } from "./Menu";

const MAX_NAME_CHARACTERS = 200;

interface Props {
  workflow: { id: DefinitionId; version: number; name: string };
  folder: string;
  /** Also offers what an open workflow has buttons for. */
  inList?: boolean;
  onVisit: (visit: WorkflowVisit) => void;
}

export function WorkflowMenu({ workflow, folder, inList = false, onVisit }: Props) {
  const { id, name } = workflow;
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<"rename" | "export" | null>(null);
  const close = () => setDialog(null);

  const duplicate = useMutation({
    mutationFn: () => {
      const stem = Array.from(name).slice(0, MAX_NAME_CHARACTERS - 10);
      const copyName = t("library.copyName", { name: stem.join("") });
      return call("duplicate_definition", { id, name: copyName });
    },
    onSuccess: (copy) => onVisit(inList ? { view: "list" } : { view: "open", id: copy.id }),
  });
  const remove = useMutation({
    mutationFn: () => call("delete_definition", { id }),
    onSuccess: () => onVisit({ view: "list", deleted: id }),
  });
  // A deleted workflow can be restored, so this asks first only if something depends on it.
  const consider = useMutation({
    mutationFn: async () => {
      const dependents = await call("dependents", { id });
      const { workflows, teams, is_armed: isArmed } = dependents;
      if (isArmed || workflows.length + teams.length > 0) return dependents;
      remove.mutate();
      return null;
    },
  });
  const failed = [duplicate, remove, consider].find(({ error }) => error);

  const listed = [
    { icon: Pencil, name: t("library.edit"), onChoose: () => onVisit({ view: "edit", id }) },
    { icon: Share, name: t("library.export"), onChoose: () => setDialog("export") },
  ];
  const items = [
    ...(inList ? listed : []),
    { icon: TextCursorInput, name: t("library.rename"), onChoose: () => setDialog("rename") },
    { icon: Copy, name: t("library.duplicate"), onChoose: duplicate.mutate },
    { icon: Trash2, name: t("library.delete"), isDangerous: true, onChoose: consider.mutate },
  ];
  return (
    <>
      <Menu label={t("library.more", { name })} items={items} />
      {dialog === "rename" && <RenameDialog id={id} name={name} onClose={close} />}
      {dialog === "export" && <ExportDialog {...workflow} folder={folder} onClose={close} />}
      {consider.data && (
        <ConfirmDialog
          title={t("library.deleteTitle", { name })}
          confirm={t("library.delete")}
          onClose={consider.reset}
          onConfirm={remove.mutate}
        >
          <Consequences {...consider.data} />
        </ConfirmDialog>
      )}
      {failed && (
        <Dialog title={name} onClose={failed.reset}>
          <ErrorMessage error={failed.error} />
          <DialogActions>
            <Button onClick={failed.reset}>{t("close")}</Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}

function Consequences({ workflows, teams, is_armed: isArmed }: Dependents) {
  const { t } = useTranslation();
  const format = useFormat();
  const quoted = (all: string[]) => format.list(all.map((words) => t("quoted", { words })));
  return (
    <div className="stack tight">
      {isArmed && <p>{t("library.disarms")}</p>}
      {workflows.length > 0 && <p>{t("library.callers", { names: quoted(workflows) })}</p>}
      {teams.length > 0 && <p>{t("library.teams", { names: quoted(teams) })}</p>}
      <p className="muted">{t("library.wayBack")}</p>
    </div>
  );
}

function RenameDialog({
  id,
  name,
  onClose,
}: {
  id: DefinitionId;
  name: string;
  onClose: () => void;
}) {
  const { t } = useTranslation();
  const [typed, setTyped] = useState(name);
  const rename = useAction("rename_definition");
  return (
    <Dialog title={t("library.renameTitle")} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          rename.mutate({ id, name: typed }, { onSuccess: onClose });
        }}
      >
        <Labelled label={t("library.name")}>
          {(control) => (
            <Input
              {...control}
              value={typed}
              onFocus={({ target }) => target.select()}
              onChange={({ target }) => setTyped(target.value)}
            />
          )}
        </Labelled>
        <ErrorMessage error={rename.error} />
        <DialogActions>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button variant="primary" type="submit" disabled={typed.trim() === ""}>
            {t("library.saveName")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
