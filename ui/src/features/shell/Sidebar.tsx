import { Hammer, History, type LucideIcon, Plus, Settings, Workflow } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { ConversationId, ConversationSummary, ModelStatus } from "@/api";
import { Button } from "@/components/Button";
import { Logo } from "@/components/Logo";
import { useModelName } from "@/features/settings/useModelName";

import { type Screen, useNavigation } from "./navigation";
import styles from "./Shell.module.css";

interface Props {
  screen: Screen;
  conversation: ConversationId | null;
  recent: ConversationSummary[];
  model: ModelStatus;
}

export function Sidebar({ screen, conversation, recent, model }: Props) {
  const { show, openConversation } = useNavigation();
  const { t } = useTranslation();
  const nameOf = useModelName();
  const modelText = model.ready && model.choice ? nameOf(model.choice) : t("nav.noModel");

  const entry = (target: Screen, Icon: LucideIcon) => (
    <button
      className={styles.entry}
      aria-current={screen === target ? "page" : undefined}
      onClick={() => show(target)}
    >
      <Icon />
      {t(`nav.${target}`)}
    </button>
  );

  return (
    <nav className={styles.sidebar}>
      <p className={styles.brand}>
        <Logo size={22} />
        Tenon
      </p>
      {entry("build", Hammer)}
      {entry("workflows", Workflow)}
      {entry("runs", History)}

      <div className={styles.heading}>
        <h2 className="grow">{t("nav.recent")}</h2>
        <Button
          variant="quiet"
          aria-label={t("nav.newConversation")}
          onClick={() => openConversation(null)}
        >
          <Plus />
          {t("nav.new")}
        </Button>
      </div>
      <ul className={styles.recent}>
        {recent.map(({ id, title }) => (
          <li key={id}>
            <button
              className={styles.entry}
              title={title}
              aria-current={screen === "build" && id === conversation}
              onClick={() => openConversation(id)}
            >
              <span className="truncate">{title}</span>
            </button>
          </li>
        ))}
      </ul>

      <button className={styles.entry} title={modelText} onClick={() => show("settings")}>
        <span className={styles.light} data-ready={model.ready} />
        <span className="muted small truncate">{modelText}</span>
      </button>
      {entry("settings", Settings)}
    </nav>
  );
}
