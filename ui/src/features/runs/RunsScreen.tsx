import { ChevronRight, History } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useTranslation } from "react-i18next";

import type { RunId, RunSummary } from "@/api";
import { Select } from "@/components/controls";
import { Empty, Loading, Page, Rows } from "@/components/Page";
import { SearchBox } from "@/components/SearchBox";
import { ErrorMessage } from "@/components/ErrorMessage";
import { Outcome, outcomeOf, OUTCOMES } from "@/features/run/Outcome";
import { useFormat } from "@/i18n";
import { useNavigation } from "@/navigation";

import { Erase } from "./Erase";
import { RunPane } from "./RunPane";
import styles from "./Runs.module.css";
import { StopButton } from "./StopButton";
import { OnlyLatest, useRuns } from "./useRuns";

export function RunsScreen() {
  const [opened, setOpened] = useState<RunId | null>(null);
  const opener = useRef<HTMLElement>(null);
  function close() {
    flushSync(() => setOpened(null));
    opener.current?.focus();
  }
  return (
    <>
      {opened !== null && <RunPane id={opened} onBack={close} />}
      <div className={styles.list} hidden={opened !== null}>
        <RunList
          onOpen={(id, button) => {
            opener.current = button;
            setOpened(id);
          }}
        />
      </div>
    </>
  );
}

type OnOpen = (id: RunId, button: HTMLElement) => void;

function RunList({ onOpen }: { onOpen: OnOpen }) {
  const { t } = useTranslation();
  const [words, setWords] = useState("");
  const [outcome, setOutcome] = useState("");
  const runs = useRuns(words, null);
  const found = runs.data?.filter((run) => [outcomeOf(run), ""].includes(outcome)) ?? [];
  const isNarrowed = words !== "" || outcome !== "";
  const { openConversation, openChat, show } = useNavigation();
  function closeErased() {
    openConversation(null);
    openChat(null);
    show("runs");
  }
  return (
    <Page title={t("nav.runs")} actions={<Erase onErased={closeErased} />}>
      <div className={styles.filters}>
        <SearchBox label={t("history.search")} words={words} onChange={setWords} />
        <Select
          aria-label={t("history.filter")}
          value={outcome}
          onChange={({ target }) => setOutcome(target.value)}
        >
          <option value="">{t("history.all")}</option>
          {OUTCOMES.map((each) => (
            <option key={each} value={each}>
              {t(`run.outcome.${each}`)}
            </option>
          ))}
        </Select>
      </div>
      <ErrorMessage error={runs.error} />
      {runs.isPending && <Loading />}
      {runs.isSuccess && found.length === 0 && (
        <Empty icon={History}>{t(isNarrowed ? "history.noMatch" : "runs.none")}</Empty>
      )}
      {found.length > 0 && (
        <Rows>
          {found.map((run) => (
            <RunRow key={run.id} run={run} onOpen={onOpen} />
          ))}
        </Rows>
      )}
      <OnlyLatest runs={runs.data} />
    </Page>
  );
}

function RunRow({ run, onOpen }: { run: RunSummary; onOpen: OnOpen }) {
  const { t } = useTranslation();
  const format = useFormat();
  const { id, name, version, status, started_at: start, finished_at: end } = run;
  const facts = [
    version !== null && t("version", { version }),
    format.time(start),
    // An interrupted run's end time is only when the interruption was noticed.
    end !== null &&
      status !== "interrupted" &&
      format.duration(Date.parse(end) - Date.parse(start)),
  ];
  return (
    <li className="row">
      <button className="row grow" onClick={({ currentTarget }) => onOpen(id, currentTarget)}>
        <span className="grow">
          <strong>{name}</strong>
          <br />
          <span className="muted small">{facts.filter(Boolean).join(" · ")}</span>
        </span>
        <Outcome run={run} />
        <ChevronRight className="muted" />
      </button>
      <StopButton run={run} />
    </li>
  );
}
