import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { Plus, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type DefinitionId, type TriggerView, useCommand } from "@/api";
import { useDropZone } from "@/api/drops";
import { Button } from "@/components/Button";
import { matches } from "@/components/matches";
import { Empty, Loading, Page, Rows } from "@/components/Page";
import { SearchBox } from "@/components/SearchBox";
import { ErrorMessage } from "@/components/ErrorMessage";
import { TriggerState, useNextTime } from "@/features/trigger/TriggerBar";
import { useFormat, useLabel } from "@/i18n";
import type { WorkflowVisit } from "@/navigation";

import { Deleted, JustDeleted } from "./Deleted";
import { Templates } from "./Templates";
import { WorkflowMenu } from "./WorkflowMenu";
import styles from "./Workflows.module.css";

interface Props {
  deleted: DefinitionId | undefined;
  folderOf: (id: DefinitionId) => string;
  onVisit: (visit: WorkflowVisit) => void;
}

export function WorkflowList({ deleted, folderOf, onVisit }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const definitions = useCommand("definitions", {});
  const triggers = useCommand("triggers", {});
  const [words, setWords] = useState("");
  const imported = useMutation({
    mutationFn: async () => {
      const path = await open({
        title: t("workflows.importTitle"),
        filters: [{ name: t("workflows.fileKind"), extensions: ["json", "zip"] }],
      });
      if (path !== null) onVisit({ view: "open", id: (await call("import_canvas", { path })).id });
    },
  });
  const found = definitions.data?.filter(({ name }) => matches(words, name)) ?? [];
  const isSearching = words.trim() !== "";

  return (
    <Page
      title={t("nav.workflows")}
      actions={
        <>
          <Button disabled={imported.isPending} onClick={() => imported.mutate()}>
            {t("workflows.import")}
          </Button>
          <Button variant="primary" onClick={() => onVisit({ view: "edit" })}>
            <Plus />
            {t("library.create")}
          </Button>
        </>
      }
    >
      <SearchBox label={t("library.search")} words={words} onChange={setWords} />
      <ErrorMessage error={definitions.error ?? imported.error ?? triggers.error} />
      {deleted !== undefined && <JustDeleted key={deleted} id={deleted} />}
      {definitions.isPending && <Loading />}
      {definitions.isSuccess &&
        found.length === 0 &&
        (isSearching ? (
          <p className="muted" role="status">
            {t("library.noMatch", { words: words.trim() })}
          </p>
        ) : (
          <Empty icon={Workflow}>{t("workflows.none")}</Empty>
        ))}
      {found.length > 0 && (
        <Rows>
          {found.map(({ id, name, version, updated_at }) => (
            <Row
              key={id}
              name={name}
              onDrop={(dropped) => onVisit({ view: "open", id, toRun: true, dropped })}
            >
              <div className="grow">
                <h2 className="truncate" title={name}>
                  {name}
                </h2>
                <p className="muted small">
                  {t("version", { version })} · {format.time(updated_at)}
                </p>
                <TriggerLine trigger={triggers.data?.find((trigger) => trigger.id === id)} />
              </div>
              <Button onClick={() => onVisit({ view: "open", id })}>{t("workflows.open")}</Button>
              <Button onClick={() => onVisit({ view: "open", id, toRun: true })}>
                {t("workflows.run")}
              </Button>
              <WorkflowMenu
                workflow={{ id, version, name }}
                folder={folderOf(id)}
                inList
                onVisit={onVisit}
              />
            </Row>
          ))}
        </Rows>
      )}
      {found.length > 0 && <p className="muted small">{t("reuse.dropHint")}</p>}
      <Deleted words={words} />
      <Templates words={words} onMade={({ id }) => onVisit({ view: "open", id, toRun: true })} />
    </Page>
  );
}

function Row(props: { name: string; onDrop: (paths: string[]) => void; children: ReactNode }) {
  const { name, onDrop, children } = props;
  const { t } = useTranslation();
  const { hovering, zone } = useDropZone(true, onDrop);
  return (
    <li className={`row ${styles.entry}`} aria-label={name} {...zone}>
      {children}
      {hovering && <p className={styles.drop}>{t("reuse.drop", { name })}</p>}
    </li>
  );
}

function TriggerLine({ trigger }: { trigger: TriggerView | undefined }) {
  const label = useLabel();
  const nextTime = useNextTime();
  if (!trigger) return null;
  return (
    <p className="row muted small">
      <TriggerState trigger={trigger} />
      <span className={styles.sentence}>
        {[label(trigger.words), nextTime(trigger)].filter(Boolean).join(" · ")}
      </span>
    </p>
  );
}
