import { open } from "@tauri-apps/plugin-dialog";
import { ChevronDown, Folder, FolderPlus, Paperclip, Workflow } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { useTranslation } from "react-i18next";

import type { ConversationId, Session, Status } from "@/api";
import { useDrop } from "@/api/drops";
import { useTokens } from "@/api/live";
import { Button } from "@/components/Button";
import { Composer } from "@/components/Composer";
import { Empty } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { SpotlightContext, useSpotlight } from "@/features/canvas/spotlight";

import styles from "./Build.module.css";
import { Gallery } from "./Gallery";
import { EmptyConversation } from "./EmptyConversation";
import { mention } from "./mention";
import { PARTS, stateOf } from "./stages";
import { Transcript } from "./Transcript";
import { UndoButtons } from "./UndoButtons";
import { useUnsent } from "./unsent";
import { useConversation } from "./useConversation";

// Loaded lazily, because the canvas library is large.
const DraftPane = lazy(async () => ({ default: (await import("./DraftPane")).DraftPane }));
const WorkflowPane = lazy(async () => ({
  default: (await import("@/features/workflows/WorkflowPane")).WorkflowPane,
}));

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
  const { view, busy, refresh } = conversation;
  const tokens = useTokens(id);
  const spotlight = useSpotlight();
  const [draft, setDraft] = useUnsent(`message ${id ?? "new"}`);
  const folder = view?.folder ?? status.default_folder;
  const started = view !== undefined && view.session.transcript.length > 0;
  const loading = id !== null && view === undefined;

  // The editor, the history or the terminal may have saved a newer version in the meantime.
  useEffect(() => {
    if (!shown || id === null) return;
    const read = () => void refresh({ cancelRefetch: false });
    read();
    window.addEventListener("focus", read);
    return () => window.removeEventListener("focus", read);
  }, [shown, id, refresh]);

  const addPaths = (paths: string[]) => setDraft((typed) => mention(typed, paths, folder));
  const hovering = useDrop(shown, addPaths);

  async function attach(directory: boolean) {
    const chosen = await open({ multiple: true, directory, defaultPath: folder });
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

  function tryExample(request: string, samples: string) {
    conversation.setFolder(samples, { onSuccess: () => setDraft(request) });
  }

  function beside() {
    if (view?.definition) {
      return (
        <WorkflowPane
          name={view.title}
          diagram={view.diagram}
          definition={view.definition}
          folder={folder}
        />
      );
    }
    if (view && view.diagram.boxes.length > 0) return <DraftPane view={view} />;
    if (!started && !loading) return <Gallery />;
    return <Empty icon={Workflow}>{!loading && <p>{t("build.emptyCanvas")}</p>}</Empty>;
  }

  return (
    <SpotlightContext value={spotlight}>
      <section className={styles.conversation} aria-label={t("build.conversation")}>
        <div className={styles.top}>
          <ProgressStrip session={view?.session} />
          {started && <UndoButtons conversation={conversation} />}
        </div>
        {started ? (
          <Transcript view={view} conversation={conversation} model={status.model} />
        ) : (
          <div className={styles.invitation}>
            {!loading && <EmptyConversation onPick={tryExample} />}
          </div>
        )}
        <footer className={styles.footer}>
          <ErrorMessage error={conversation.refusal} />
          {hovering && <p className={styles.drop}>{t("build.drop")}</p>}
          <Composer
            label={t("build.message")}
            placeholder={t(`build.placeholder.${expected(view?.session)}`)}
            value={draft}
            disabled={busy}
            onChange={setDraft}
            onSend={(text) => void send(text)}
          />
          <div className="row tight">
            <Button
              variant="quiet"
              className={styles.folder}
              disabled={busy}
              aria-label={t("named", { name: t("build.changeFolder"), value: folder })}
              title={`${folder}\n${t("build.folderNote")}`}
              onClick={() => void chooseFolder()}
            >
              <Folder />
              <span className="truncate">{folder.split(/[/\\]/).findLast(Boolean) ?? folder}</span>
              <ChevronDown />
            </Button>
            <Button variant="quiet" onClick={() => void attach(false)}>
              <Paperclip />
              {t("build.attach")}
            </Button>
            <Button variant="quiet" onClick={() => void attach(true)}>
              <FolderPlus />
              {t("build.attachFolder")}
            </Button>
          </div>
          {tokens && <p className="muted small">{t("calls.inAndOut", { ...tokens })}</p>}
        </footer>
      </section>

      <Suspense fallback={<div className="grow" />}>{beside()}</Suspense>
    </SpotlightContext>
  );
}

function expected(session: Session | undefined) {
  const output = session?.stages.at(-1)?.output;
  if (!output) return "request";
  if (session.proposal) return session.proposal.obstacle.kind;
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
