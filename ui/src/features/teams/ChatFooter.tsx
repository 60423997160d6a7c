import { open } from "@tauri-apps/plugin-dialog";
import { Folder, X } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Composer } from "@/components/Composer";
import { ErrorMessage } from "@/components/ErrorMessage";
import { SettingsRemedy } from "@/features/settings/SettingsRemedy";

import styles from "./Teams.module.css";
import type { ChatSession } from "./useChat";

interface Props {
  chat: ChatSession;
  draft: string;
  /** Null if none is chosen, and left out for a team that searches none. */
  folder?: string | null;
  onType: (text: string) => void;
  onSend: (message: string) => void;
  onFolder: (folder: string | null) => void;
}

export function ChatFooter({
  chat: { busy, error },
  draft,
  folder,
  onType,
  onSend,
  onFolder,
}: Props) {
  const { t } = useTranslation();
  async function chooseFolder() {
    const chosen = await open({ directory: true, defaultPath: folder ?? undefined });
    if (chosen !== null) onFolder(chosen);
  }
  return (
    <footer className={styles.footer}>
      <ErrorMessage error={error} past={error?.code === "chat.cancelled"}>
        {error && <SettingsRemedy code={error.code} />}
      </ErrorMessage>
      <Composer
        label={t("build.message")}
        placeholder={t("teams.placeholder")}
        value={draft}
        disabled={busy}
        onChange={onType}
        onSend={onSend}
      />
      {folder !== undefined && (
        <div className="row muted small">
          <Folder />
          <span className="grow truncate">{folder ?? t("teams.noFolder")}</span>
          <Button variant="quiet" disabled={busy} onClick={() => void chooseFolder()}>
            {t("chooseFolder")}
          </Button>
          {folder !== null && (
            <Button
              variant="quiet"
              aria-label={t("teams.clearFolder")}
              disabled={busy}
              onClick={() => onFolder(null)}
            >
              <X />
            </Button>
          )}
        </div>
      )}
    </footer>
  );
}
