import { useMutation } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { ArrowLeft, Workflow } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import {
  call,
  type ConversationSummary,
  type DefinitionId,
  type TriggerView,
  useCommand,
} from "@/api";
import { Button } from "@/components/Button";
import { Empty, Loading, Page, Rows } from "@/components/Page";
import { Trouble } from "@/components/Trouble";
import { TriggerState } from "@/features/trigger/TriggerBar";
import { useFormat, useLabel } from "@/i18n";

import { ExportOutcome } from "./ExportOutcome";
import { Templates } from "./Templates";
import { useExport } from "./useExport";
import { WorkflowPane } from "./WorkflowPane";

interface Props {
  /** A workflow runs in the folder of the conversation that made it. */
  conversations: ConversationSummary[];
  defaultFolder: string;
}

interface Opened {
  id: DefinitionId;
  version: number;
  toRun: boolean;
}

export function WorkflowsScreen({ conversations, defaultFolder }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const definitions = useCommand("definitions", {});
  const triggers = useCommand("triggers", {}).data;
  const [opened, setOpened] = useState<Opened | null>(null);
  const exported = useExport();
  const imported = useMutation({
    mutationFn: async () => {
      const path = await open({
        title: t("workflows.importTitle"),
        filters: [{ name: t("workflows.fileKind"), extensions: ["json"] }],
      });
      if (path === null) return;
      const { id, version } = await call("import_canvas", { path });
      setOpened({ id, version, toRun: false });
    },
  });
  const folderOf = (id: DefinitionId) =>
    conversations.find(({ definition_id }) => definition_id === id)?.folder ?? defaultFolder;

  if (opened) {
    return <OpenWorkflow {...opened} folder={folderOf(opened.id)} onBack={() => setOpened(null)} />;
  }
  return (
    <Page
      title={t("nav.workflows")}
      actions={
        <Button disabled={imported.isPending} onClick={() => imported.mutate()}>
          {t("workflows.import")}
        </Button>
      }
    >
      <Trouble error={definitions.error ?? imported.error} />
      <ExportOutcome exported={exported} />
      {definitions.isPending && <Loading />}
      {definitions.data?.length === 0 && <Empty icon={Workflow}>{t("workflows.none")}</Empty>}
      {definitions.data && definitions.data.length > 0 && (
        <Rows>
          {definitions.data.map(({ id, name, version, updated_at }) => (
            <li key={id} className="row">
              <div className="grow">
                <h2 className="truncate">{name}</h2>
                <p className="muted small">
                  {t("version", { version })} · {format.time(updated_at)}
                </p>
                <TriggerLine trigger={triggers?.find((trigger) => trigger.id === id)} />
              </div>
              <Button onClick={() => setOpened({ id, version, toRun: false })}>
                {t("workflows.open")}
              </Button>
              <Button
                disabled={exported.isPending}
                onClick={() => exported.mutate({ id, version, name, folder: folderOf(id) })}
              >
                {t("workflows.export")}
              </Button>
              <Button onClick={() => setOpened({ id, version, toRun: true })}>
                {t("workflows.run")}
              </Button>
            </li>
          ))}
        </Rows>
      )}
      <Templates onMade={({ id, version }) => setOpened({ id, version, toRun: true })} />
    </Page>
  );
}

function TriggerLine({ trigger }: { trigger: TriggerView | undefined }) {
  const label = useLabel();
  if (!trigger) return null;
  return (
    <p className="row muted small">
      <TriggerState trigger={trigger} />
      {label(trigger.words)}
    </p>
  );
}

function OpenWorkflow(props: Opened & { folder: string; onBack: () => void }) {
  const { id, version, toRun, folder, onBack } = props;
  const { t } = useTranslation();
  const { data, error } = useCommand("definition", { id, version });
  const back = (
    <Button variant="quiet" aria-label={t("workflows.back")} onClick={onBack}>
      <ArrowLeft />
    </Button>
  );
  if (!data) {
    return (
      error && (
        <Page title={t("workflows.one")} actions={back}>
          <Trouble error={error} />
        </Page>
      )
    );
  }
  return (
    <WorkflowPane
      name={data.name}
      diagram={data.diagram}
      definition={data}
      folder={folder}
      toRun={toRun}
      standsAlone
    >
      {back}
    </WorkflowPane>
  );
}
