import { X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type DefinitionId, type RunId, useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Loading } from "@/components/Page";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { Outcome } from "@/features/run/Outcome";
import { OnlyLatest, useRuns } from "@/features/runs/useRuns";
import { useFormat } from "@/i18n";

import { Differences } from "./Differences";
import styles from "./History.module.css";

interface Props {
  id: DefinitionId;
  /** The version on the canvas, unless a run is shown there. */
  version: number | null;
  run: RunId | null;
  /** Without a version, whichever is the latest. */
  onVersion: (version: number | null) => void;
  onRun: (run: RunId) => void;
  onClose: () => void;
}

/** Beside the canvas: a workflow's versions and its runs. */
export function History(props: Props) {
  const { t } = useTranslation();
  return (
    <aside className={styles.history} aria-label={t("history.title")}>
      <header className="row">
        <h2 className="grow">{t("history.title")}</h2>
        <Button autoFocus variant="quiet" aria-label={t("close")} onClick={props.onClose}>
          <X />
        </Button>
      </header>
      <div>
        <Versions {...props} />
        <Runs {...props} />
      </div>
    </aside>
  );
}

function Versions({ id, version: shown, onVersion }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const [asking, setAsking] = useState<number | null>(null);
  const restore = useAction("restore_version");
  const { data, error } = useCommand("versions", { id });
  const latest = data?.[0]?.version ?? 1;
  return (
    <section aria-label={t("history.versions")}>
      <h3 className="muted small">{t("history.versions")}</h3>
      <ErrorMessage error={error ?? restore.error} />
      <ul>
        {data?.map(({ version, created_at: time }) => (
          <li key={version} data-current={version === shown}>
            <button
              type="button"
              aria-current={version === shown}
              onClick={() => onVersion(version === latest ? null : version)}
            >
              <strong>{t("version", { version })}</strong>
              {version === latest && <Tag tone="accent">{t("history.latest")}</Tag>}
              <span className="muted small">{format.time(time)}</span>
            </button>
            {version === shown && (
              <div className={styles.details}>
                {version > 1 ? (
                  <Changes id={id} from={version - 1} to={version} />
                ) : (
                  <p className="muted small">{t("history.first")}</p>
                )}
                {version !== latest && (
                  <Button disabled={restore.isPending} onClick={() => setAsking(version)}>
                    {t("history.restore")}
                  </Button>
                )}
              </div>
            )}
          </li>
        ))}
      </ul>
      {asking !== null && (
        <ConfirmDialog
          title={t("history.restoreTitle", { version: asking })}
          confirm={t("history.confirmRestore")}
          onClose={() => setAsking(null)}
          onConfirm={() =>
            restore.mutate({ id, version: asking }, { onSuccess: () => onVersion(null) })
          }
        >
          <div className="stack">
            <Changes id={id} from={latest} to={asking} />
            <p className="muted">{t("history.restoreNote")}</p>
          </div>
        </ConfirmDialog>
      )}
    </section>
  );
}

function Changes(versions: { id: DefinitionId; from: number; to: number }) {
  const { t } = useTranslation();
  const { data, error } = useCommand("version_changes", versions);
  if (!data) return error ? <ErrorMessage error={error} /> : <Loading />;
  if (data.differences.length > 0) return <Differences differences={data.differences} />;
  const words = data.is_same ? "history.same" : "history.unlisted";
  return <p className="muted small">{t(words, { version: versions.from })}</p>;
}

function Runs({ id, run: shown, onRun }: Props) {
  const { t } = useTranslation();
  const format = useFormat();
  const { data, error } = useRuns("", id);
  return (
    <section aria-label={t("history.runs")}>
      <h3 className="muted small">{t("history.runs")}</h3>
      <ErrorMessage error={error} />
      {data?.length === 0 && <p className="muted">{t("history.noRuns")}</p>}
      <ul>
        {data?.map((run) => (
          <li key={run.id} data-current={run.id === shown}>
            <button type="button" aria-current={run.id === shown} onClick={() => onRun(run.id)}>
              <Outcome run={run} />
              <span className="muted small">
                {t("version", { version: run.version ?? 1 })} · {format.time(run.started_at)}
              </span>
            </button>
          </li>
        ))}
      </ul>
      <OnlyLatest runs={data} />
    </section>
  );
}
