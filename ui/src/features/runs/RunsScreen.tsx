import { ChevronDown, ChevronUp, History } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type RunId, type RunSummary, useAction, useCommand } from "@/api";
import { useStartedHere } from "@/api/cache";
import { Button } from "@/components/Button";
import { Empty, Loading, Page, Rows } from "@/components/Page";
import { Trouble } from "@/components/Trouble";
import { Outcome } from "@/features/run/Outcome";
import { RunResult } from "@/features/run/RunResult";
import { useFormat } from "@/i18n";

export function RunsScreen() {
  const { t } = useTranslation();
  const runs = useCommand("runs", {});
  return (
    <Page title={t("nav.runs")}>
      <Trouble error={runs.error} />
      {runs.isPending && <Loading />}
      {runs.data?.length === 0 && <Empty icon={History}>{t("runs.none")}</Empty>}
      {runs.data && runs.data.length > 0 && (
        <Rows>
          {runs.data.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </Rows>
      )}
    </Page>
  );
}

function RunRow({ run: { id, name, version, status, started_at } }: { run: RunSummary }) {
  const { t } = useTranslation();
  const format = useFormat();
  const [open, setOpen] = useState(false);
  const cancel = useAction("cancel_run");
  const canStop = useStartedHere(id) && status === null;
  return (
    <li className="stack">
      <div className="row">
        <button className="row grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span className="grow">
            <strong>{name}</strong>
            <br />
            <span className="muted small">
              {version !== null && `${t("version", { version })} · `}
              {format.time(started_at)}
            </span>
          </span>
          <Outcome status={status} />
          {open ? <ChevronUp className="muted" /> : <ChevronDown className="muted" />}
        </button>
        {canStop && <Button onClick={() => cancel.mutate({ run: id })}>{t("cancel")}</Button>}
      </div>
      {open && <Details key={status} run={id} />}
    </li>
  );
}

function Details({ run }: { run: RunId }) {
  const { data, error } = useCommand("past_run", { run });
  if (data) return <RunResult run={data} />;
  return error ? <Trouble error={error} /> : <Loading />;
}
