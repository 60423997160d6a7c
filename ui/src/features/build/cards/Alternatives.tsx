import { useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { type AppError, call, type ConversationId } from "@/api";
import { Loading } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useLabel } from "@/i18n";

import styles from "./editing.module.css";

interface Props {
  conversation: ConversationId;
  step: string;
  refusal: AppError | null;
  onPick: (node: string) => void;
}

/** The nodes that can take a step's place, the likeliest first. */
export function Alternatives({ conversation, step, refusal, onPick }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { data: nodes, error } = useQuery({
    queryKey: ["alternatives", conversation, step],
    queryFn: () => call("alternatives", { conversation, step }),
    gcTime: 0,
  });
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.querySelector("button")?.focus();
    list.current?.scrollIntoView({ block: "nearest" });
  }, [nodes]);

  if (error) return <ErrorMessage error={error} />;
  if (!nodes) return <Loading />;
  if (nodes.length === 0) return <p className="muted small">{t("card.noAlternatives")}</p>;
  return (
    <>
      <ul ref={list} className={styles.alternatives} aria-label={t("card.alternatives")}>
        {nodes.map(({ id, title, description }) => (
          <li key={id} onKeyDown={moveFocus}>
            <button title={label(description)} onClick={() => onPick(id)}>
              <FigureIcon figure={{ kind: "step", node: id }} />
              <span className="grow">
                <strong className="truncate">{label(title)}</strong>
                <span className="muted small truncate">{label(description)}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
      <ErrorMessage error={refusal} />
    </>
  );
}

function moveFocus(event: KeyboardEvent) {
  const { nextElementSibling: next, previousElementSibling: previous } = event.currentTarget;
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  (event.key === "ArrowDown" ? next : previous)?.querySelector("button")?.focus();
}
