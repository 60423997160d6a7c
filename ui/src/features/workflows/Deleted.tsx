import { Trash2, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import { type DefinitionId, useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { matches } from "@/components/matches";
import { Rows } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat } from "@/i18n";

import styles from "./Workflows.module.css";

/**
 * Offers to restore the workflow that was just deleted. It takes the focus, since the focused
 * element is gone.
 */
export function JustDeleted({ id }: { id: DefinitionId }) {
  const { t } = useTranslation();
  const bringBack = useAction("bring_back_definition");
  const deleted = useCommand("deleted_definitions", {}).data?.find((each) => each.id === id);
  if (!deleted) return null;
  return (
    <>
      <div className={styles.notice} role="status">
        <Trash2 />
        <p className="grow">{t("library.wasDeleted", { name: deleted.name })}</p>
        <Button autoFocus onClick={() => bringBack.mutate({ id })}>
          <Undo2 />
          {t("undo.start")}
        </Button>
      </div>
      <ErrorMessage error={bringBack.error} />
    </>
  );
}

export function Deleted({ words }: { words: string }) {
  const { t } = useTranslation();
  const format = useFormat();
  const bringBack = useAction("bring_back_definition");
  const { data = [], error } = useCommand("deleted_definitions", {});
  const found = data.filter(({ name }) => matches(words, name));
  if (found.length === 0) return <ErrorMessage error={error} />;
  return (
    <details className={styles.deleted}>
      <summary>{t("library.deleted", { count: found.length })}</summary>
      <ErrorMessage error={bringBack.error} />
      <Rows>
        {found.map(({ id, name, deleted_at: time }) => (
          <li key={id} className="row">
            <div className="grow">
              <h3 className="truncate">{name}</h3>
              <p className="muted small">
                {time !== null && t("library.deletedAt", { time: format.time(time) })}
              </p>
            </div>
            <Button
              aria-label={`${t("library.bringBack")}: ${name}`}
              onClick={() => bringBack.mutate({ id })}
            >
              {t("library.bringBack")}
            </Button>
          </li>
        ))}
      </Rows>
    </details>
  );
}
