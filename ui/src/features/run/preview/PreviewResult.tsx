import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type Change, type Diagram, type PreviewView, type RunId } from "@/api";

import { Account, mentionsFailure } from "../Account";
import {
  beforeAndAfter,
  ChangeCounts,
  ChangeList,
  ChangeTag,
  ChangeWords,
  isFolder,
  Thumbnails,
} from "../Changes";
import { Failure, HandledFailures } from "../Failure";
import { Notes } from "../Notes";
import { RunOutputs } from "../output/Outputs";
import { ComparisonDialog, useMeasure } from "./ComparisonDialog";
import styles from "./Preview.module.css";
import { WithheldList } from "./WithheldList";

interface Props {
  preview: PreviewView;
  diagram: Diagram;
}

/** What a run would do. Each file opens to its content before and after. */
export function PreviewResult({ preview: { id, report, account }, diagram }: Props) {
  const { t } = useTranslation();
  const [opened, setOpened] = useState<Change | null>(null);
  const { status, failure, changes, withheld } = report;
  return (
    <>
      {status === "cancelled" && <p>{t("preview.stopped")}</p>}
      {!mentionsFailure(account.lines, failure) && <Failure failure={failure} diagram={diagram} />}
      <Account lines={account.lines} />
      {status === "failed" && withheld.length > 0 && (
        <p className="muted small">{t("preview.maybePreviewOnly")}</p>
      )}
      <HandledFailures report={report} diagram={diagram} />
      <Notes notes={account.notes} diagram={diagram} />
      <WithheldList withheld={withheld} />
      <div className="stack tight">
        <div className="row wrap">
          <ChangeCounts changes={changes} />
          <p className="muted small">
            {t(
              changes.length > 0 || status !== "succeeded"
                ? "preview.untouched"
                : "preview.noChanges",
            )}
          </p>
        </div>
        <ChangeList changes={changes}>
          {(change, moving) => (
            <Row preview={id} change={change} waits={moving} onOpen={() => setOpened(change)} />
          )}
        </ChangeList>
      </div>
      {/* A step that was left out gave a stand-in for its result. */}
      {withheld.length === 0 && <RunOutputs run={id} account={account} />}

      {opened && <Opened preview={id} change={opened} onClose={() => setOpened(null)} />}
    </>
  );
}

interface Subject {
  preview: RunId;
  change: Change;
}

/** Thumbnails are large, so they are dropped from the cache soon after they scroll out of sight. */
const KEPT_MILLISECONDS = 10_000;

function useComparison(subject: Subject, enabled: boolean) {
  return useQuery({
    queryKey: ["compare", subject],
    queryFn: () => call("compare", subject),
    enabled,
    staleTime: Infinity,
    gcTime: KEPT_MILLISECONDS,
  });
}

function Row({ preview, change, waits, onOpen }: Subject & { waits: boolean; onOpen: () => void }) {
  const { t } = useTranslation();
  const measure = useMeasure();
  const { data } = useComparison({ preview, change }, !waits && !isFolder(change));
  const sides = [data?.before ?? null, data?.after ?? null];
  const pictures = sides.flatMap((side) => (side?.kind === "image" ? side.thumbnail : []));
  const content = (
    <>
      <ChangeTag kind={change.kind}>{t(`preview.change.${change.kind}`)}</ChangeTag>
      <ChangeWords change={change} known={beforeAndAfter(...sides.map(measure))} />
      <Thumbnails pictures={[...new Set(pictures)]} />
    </>
  );
  if (isFolder(change)) return content;
  return (
    <button type="button" className={styles.change} aria-haspopup="dialog" onClick={onOpen}>
      {content}
      <ChevronRight className="muted" />
    </button>
  );
}

function Opened({ preview, change, onClose }: Subject & { onClose: () => void }) {
  const { data, error } = useComparison({ preview, change }, true);
  return <ComparisonDialog change={change} comparison={data} error={error} onClose={onClose} />;
}
