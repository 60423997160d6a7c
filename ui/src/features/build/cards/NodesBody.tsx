import { useTranslation } from "react-i18next";

import type { ConversationView } from "@/api";
import { useLabel } from "@/i18n";

import type { Conversation } from "../useConversation";
import styles from "./cards.module.css";
import { StepRow } from "./StepRow";

/** A value that comes from an earlier step is no decision, so it has no chip. */
const SOURCES = ["given", "default", "input"] as const;

interface Props {
  view: ConversationView;
  conversation: Conversation;
  /** The steps whose script the Coder wrote. It isn't the user's value, and its review shows it. */
  scripted: string[];
  brief: boolean;
}

export function NodesBody({ view, conversation, scripted, brief }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const boxes = view.diagram.boxes
    .filter(({ figure: { kind } }) => kind !== "start" && kind !== "end")
    .map(({ parent, figure }) => {
      const chips = figure.chips.filter(
        ({ name }) => !scripted.includes(figure.id) || name.en !== "Code",
      );
      return { parent, figure: { ...figure, chips } };
    });
  const figures = boxes.map(({ figure }) => figure);
  if (brief) {
    const titles = figures.filter(({ kind }) => kind === "step").map(({ title }) => label(title));
    return <p className="muted">{titles.join(t("listSeparator"))}</p>;
  }

  const childrenOf = (id: string | null) => boxes.filter(({ parent }) => parent === id);
  function steps(within: string | null) {
    const inside = childrenOf(within);
    // An "Otherwise" with no steps would seem to introduce whatever follows it.
    const isIf = figures.some(({ id, kind }) => id === within && kind === "if");
    const last = inside.at(-1);
    if (isIf && last && childrenOf(last.figure.id).length === 0) inside.pop();
    return (
      inside.length > 0 && (
        <ol className={styles.blocks}>
          {inside.map(({ figure }) => (
            <li key={figure.id}>
              <StepRow figure={figure} view={view} conversation={conversation} />
              {steps(figure.id)}
            </li>
          ))}
        </ol>
      )
    );
  }

  const used = new Set(figures.flatMap(({ chips }) => chips.map(({ source }) => source)));
  return (
    <>
      {steps(null)}
      <p className={styles.legend} aria-hidden>
        {SOURCES.filter((source) => used.has(source)).map((source) => (
          <span key={source} data-source={source}>
            {t(`nodes.source.${source}`)}
          </span>
        ))}
        {view.controls.some(({ values }) => values.length > 0) && <em>{t("card.hint")}</em>}
      </p>
    </>
  );
}
