import { open } from "@tauri-apps/plugin-dialog";
import { Folder, Paperclip, Workflow } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { ConversationId, Session, Status } from "@/api";
import { useDrop } from "@/api/drops";
import { Button } from "@/components/Button";
import { Composer } from "@/components/Composer";
import { Empty } from "@/components/Page";
import { Trouble } from "@/components/Trouble";
import { WorkflowPane } from "@/features/workflows/WorkflowPane";

import styles from "./Build.module.css";
import { mention } from "./mention";
import { PARTS, stateOf } from "./stages";
import { Transcript } from "./Transcript";
import { useConversation } from "./useConversation";

const EXAMPLES = ["photos", "table", "files"] as const;

interface Props {
  id: ConversationId | null;
  status: Status;
  onCreated: (id: ConversationId) => void;
  /** It stays in the page while another screen is shown. */
  shown: boolean;
}

export function BuildScreen({ id, status, onCreated, shown }: Props) {
  const { t } = useTranslation();
  const conversation = useConversation(id, onCreated);
  const { view, busy } = conversation;
  const [draft, setDraft] = useState("");
  const folder = view?.folder ?? status.default_folder;
  const started = view !== undefined && view.session.transcript.length > 0;
  const loading = id !== null && view === undefined;

  const addPaths = (paths: string[]) => setDraft((typed) => mention(typed, paths, folder));
  const hovering = useDrop(shown, addPaths);

  async function chooseFiles() {
    const chosen = await open({ multiple: true, defaultPath: folder });
    if (chosen !== null) addPaths(chosen);
  }

  async function send(text: string) {
    setDraft("");
    if (!(await conversation.play({ kind: "say", text }))) setDraft((typed) => text + typed);
  }

  async function chooseFolder() {
    const chosen = await open({ directory: true, defaultPath: folder });
    if (chosen !== null) conversation.setFolder(chosen);
  }

  return (
    <>
      <section className={styles.conversation} aria-label={t("build.conversation")}>
        <ProgressStrip session={view?.session} />
        {started ? (
          <Transcript view={view} conversation={conversation} model={status.model} />
        ) : (
          <div className={styles.invitation}>{!loading && <Invitation onPick={setDraft} />}</div>
        )}
        <footer className={styles.footer}>
          <Trouble error={conversation.refusal} />
          {hovering && <p className={styles.drop}>{t("build.drop")}</p>}
          <Composer
            label={t("build.message")}
            placeholder={t(`build.placeholder.${expected(view?.session)}`)}
            value={draft}
            disabled={busy}
            onChange={setDraft}
            onSend={(text) => void send(text)}
          />
          <div className="row muted small">
            <Folder />
            <span className="grow truncate" title={`${folder}\n${t("build.folderNote")}`}>
              {folder}
            </span>
            <Button variant="quiet" disabled={busy} onClick={() => void chooseFolder()}>
              {t("build.changeFolder")}
            </Button>
            <Button variant="quiet" onClick={() => void chooseFiles()}>
              <Paperclip />
              {t("build.attach")}
            </Button>
          </div>
        </footer>
      </section>

      {view && view.diagram.boxes.length > 0 ? (
        <WorkflowPane
          name={view.title}
          diagram={view.diagram}
          definition={view.definition}
          folder={folder}
        />
      ) : (
        <Empty icon={Workflow}>{!loading && <p>{t("build.emptyCanvas")}</p>}</Empty>
      )}
    </>
  );
}

function expected(session: Session | undefined) {
  const output = session?.stages.at(-1)?.output;
  if (!output) return "request";
  if (output.kind === "obstacle") return output.value.kind;
  return session.finished ? "change" : "verdict";
}

function ProgressStrip({ session }: { session: Session | undefined }) {
  const { t } = useTranslation();
  return (
    <ol className={styles.strip} aria-label={t("build.progress")}>
      {PARTS.map((part) => {
        const state = session ? stateOf(session, part) : "ahead";
        return (
          <li key={part} data-state={state} aria-current={state === "current" ? "step" : undefined}>
            {t(`stage.${part}`)}
          </li>
        );
      })}
    </ol>
  );
}

function Invitation({ onPick }: { onPick: (request: string) => void }) {
  const { t } = useTranslation();
  return (
    <>
      <h1>{t("build.invitation")}</h1>
      <p className="muted">{t("build.promise")}</p>
      <ul aria-label={t("build.examplesTitle")}>
        {EXAMPLES.map((example) => (
          <li key={example}>
            <button onClick={() => onPick(t(`build.examples.${example}`))}>
              {t(`build.examples.${example}`)}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
