import { Activity, ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type TraceSummary, useCommand } from "@/api";
import { useLiveTraces } from "@/api/live";
import { useUnansweredMessages } from "@/api/sent";
import type { LiveTrace } from "@/api/traces";
import { Button } from "@/components/Button";
import { Empty, Loading, Page, Rows } from "@/components/Page";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat, useLabel } from "@/i18n";

import { StoredTimeline } from "./StoredTimeline";
import { Timeline } from "./Timeline";
import { ToolTotals } from "./ToolTotals";

const PAGE = 30;

export function ActivityScreen() {
  const { t } = useTranslation();
  const traces = useCommand("traces", {});
  const totals = useCommand("tool_totals", {});
  const [shown, setShown] = useState(PAGE);
  const stored = traces.data ?? [];
  const live = useLiveTraces().filter(({ id }) => traces.data?.every((trace) => trace.id !== id));
  const isEmpty = stored.length + live.length === 0;
  return (
    <Page title={t("nav.activity")}>
      <ErrorMessage error={traces.error ?? totals.error} />
      {traces.isPending && <Loading />}
      {traces.isSuccess && isEmpty && <Empty icon={Activity}>{t("activity.none")}</Empty>}
      {totals.data && totals.data.length > 0 && <ToolTotals totals={totals.data} />}
      {!isEmpty && (
        <section className="stack" aria-label={t("activity.turns")}>
          <h2>{t("activity.turns")}</h2>
          <Rows>
            {live.map((trace) => (
              <LiveRow key={trace.id} trace={trace} />
            ))}
            {stored.slice(0, shown).map((trace, place) => (
              <StoredRow key={trace.id} trace={trace} isNewest={place === 0} />
            ))}
          </Rows>
          {stored.length > shown && (
            <Button onClick={() => setShown(shown + PAGE)}>
              {t("more", { number: stored.length - shown })}
            </Button>
          )}
        </section>
      )}
    </Page>
  );
}

function LiveRow({ trace }: { trace: LiveTrace }) {
  const { owner } = trace;
  const { t } = useTranslation();
  const messages = useUnansweredMessages();
  const conversations = useCommand("conversations", {}).data;
  const title =
    "chat" in owner
      ? (messages.find(({ chat }) => chat === owner.chat)?.message ?? t("nav.teams"))
      : conversations?.find(({ id }) => id === owner.conversation)?.title || t("activity.builder");
  return (
    <li className="stack">
      <div className="row">
        <strong className="grow truncate">{title}</strong>
        <Tag tone="waiting">{t("activity.live")}</Tag>
      </div>
      <Timeline trace={trace} />
    </li>
  );
}

function StoredRow({ trace, isNewest }: { trace: TraceSummary; isNewest: boolean }) {
  const { t } = useTranslation();
  const format = useFormat();
  const label = useLabel();
  const team = useCommand("teams", {}).data?.teams.find(({ name }) => name === trace.team);
  const [open, setOpen] = useState(isNewest);
  const facts = [
    team ? label(team.title) : (trace.team ?? t("activity.builder")),
    format.time(trace.started_at),
    t("activity.modelCalls", { count: trace.model_calls }),
    t("calls.tokens", { count: trace.input_tokens + trace.output_tokens }),
  ];
  return (
    <li className="stack">
      <button className="row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="grow">
          <strong>{trace.title}</strong>
          <br />
          <span className="muted small">{facts.join(" · ")}</span>
        </span>
        <span className="muted small">{format.duration(trace.milliseconds)}</span>
        {open ? <ChevronUp className="muted" /> : <ChevronDown className="muted" />}
      </button>
      {open && <StoredTimeline trace={trace.id} />}
    </li>
  );
}
