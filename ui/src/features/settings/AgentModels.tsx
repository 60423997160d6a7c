import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type ModelChoice, type Settings, type Status, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { Rows } from "@/components/Page";
import { useCallName } from "@/features/activity/useCallName";
import { useLabel } from "@/i18n";

import { ModelPicker } from "./ModelPicker";
import styles from "./Settings.module.css";
import { useModelName } from "./useModelName";
import { changeSettings, useSettings } from "./useSettings";

const withModel = (agent: string, choice: ModelChoice | null) => (now: Settings) => {
  const others = Object.entries(now.agent_models).filter(([name]) => name !== agent);
  return { agent_models: Object.fromEntries(choice ? [...others, [agent, choice]] : others) };
};

export function AgentModels({ status }: { status: Status }) {
  const label = useLabel();
  const teams = useCommand("teams", {}).data?.teams ?? [];
  const builders = [status.lead, ...status.subagents.map(({ name }) => name)];
  return (
    <>
      <Agents agents={builders.map((name) => ({ name, model_key: name }))} />
      {teams.map(({ name, title, roles }) => {
        const own = roles.filter(({ model_key }) => !builders.includes(model_key));
        return (
          own.length > 0 && (
            <details key={name} className={styles.team}>
              <summary>{label(title)}</summary>
              <Agents agents={own} />
            </details>
          )
        );
      })}
    </>
  );
}

function Agents({ agents }: { agents: { name: string; model_key: string }[] }) {
  const titleOf = useCallName();
  const { t } = useTranslation();
  const { settings, change } = useSettings();
  const nameOf = useModelName();
  const [editing, setEditing] = useState<string | null>(null);
  return (
    <Rows>
      {agents.map(({ name, model_key: agent }) => {
        const own = settings.agent_models[agent] ?? null;
        return (
          <li key={agent} className="stack">
            <div className="row">
              <div className="grow">
                <h3>{titleOf(name)}</h3>
                <p className="muted small">{own ? nameOf(own) : t("settings.sameModel")}</p>
              </div>
              {own && (
                <Button variant="quiet" onClick={() => change(withModel(agent, null))}>
                  {t("settings.useMainModel")}
                </Button>
              )}
              <Button
                aria-label={t("named", {
                  name: t(editing === agent ? "close" : "settings.change"),
                  value: titleOf(name),
                })}
                aria-expanded={editing === agent}
                onClick={() => setEditing(editing === agent ? null : agent)}
              >
                {t(editing === agent ? "close" : "settings.change")}
              </Button>
            </div>
            {editing === agent && (
              <ModelPicker
                current={own}
                onChoose={async (choice) => {
                  await changeSettings(withModel(agent, choice));
                  setEditing(null);
                }}
              />
            )}
          </li>
        );
      })}
    </Rows>
  );
}
