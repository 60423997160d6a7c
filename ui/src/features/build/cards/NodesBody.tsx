import { useTranslation } from "react-i18next";

import type { Diagram, Figure, Placed } from "@/api";
import { Tag, type Tone } from "@/components/Tag";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useLabel } from "@/i18n";

import styles from "./cards.module.css";

/** A value that comes from an earlier step is no decision, so it has no chip. */
const TONES = { given: "accent", default: "neutral", input: "waiting" } satisfies Record<
  string,
  Tone
>;
const SOURCES = Object.keys(TONES) as (keyof typeof TONES)[];

interface Props {
  diagram: Diagram;
  /** The steps whose script the Coder wrote. It isn't the user's value, and its review shows it. */
  scripted: string[];
  brief: boolean;
}

export function NodesBody({ diagram, scripted, brief }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const boxes = diagram.boxes.map((box) => {
    const { id, chips } = box.figure;
    const shown = chips.filter(({ name }) => !scripted.includes(id) || name.en !== "Code");
    return { ...box, figure: { ...box.figure, chips: shown } };
  });
  const figures = boxes.map(({ figure }) => figure);
  if (brief) {
    const titles = figures.filter(({ kind }) => kind === "step").map(({ title }) => label(title));
    return <p className="muted">{titles.join(t("listSeparator"))}</p>;
  }
  const used = new Set(figures.flatMap(({ chips }) => chips.map(({ source }) => source)));
  return (
    <>
      <Steps boxes={boxes} parent={null} />
      <p className={styles.legend} aria-hidden>
        {SOURCES.filter((source) => used.has(source)).map((source) => (
          <span key={source} data-source={source}>
            {t(`nodes.source.${source}`)}
          </span>
        ))}
      </p>
    </>
  );
}

function Steps({ boxes, parent }: { boxes: Placed[]; parent: string | null }) {
  const inside = boxes.filter(
    (box) => box.parent === parent && box.figure.kind !== "start" && box.figure.kind !== "end",
  );
  if (inside.length === 0) return null;
  return (
    <ol className={styles.blocks}>
      {inside.map(({ figure }) => (
        <li key={figure.id}>
          <Step figure={figure} />
          <Steps boxes={boxes} parent={figure.id} />
        </li>
      ))}
    </ol>
  );
}

function Step({ figure }: { figure: Figure }) {
  const { t } = useTranslation();
  const label = useLabel();
  return (
    <div className={styles.step}>
      <FigureIcon figure={figure} />
      <div className="grow">
        <p className={styles.title}>
          <strong>{label(figure.title)}</strong>
          {figure.kind !== "step" && figure.origin?.kind === "asked" && (
            <span className="muted">{t("quoted", { words: figure.origin.words })}</span>
          )}
          {figure.origin?.kind === "added" && (
            <span className="muted small">{t("nodes.added")}</span>
          )}
        </p>
        <p className={styles.chips}>
          {figure.chips.map(
            ({ name, value, source }, place) =>
              source !== "linked" && (
                <Tag key={place} tone={TONES[source]}>
                  {source === "input"
                    ? label(name)
                    : t("named", { name: label(name), value: label(value) })}
                  <span className="visually-hidden"> ({t(`nodes.source.${source}`)})</span>
                </Tag>
              ),
          )}
        </p>
      </div>
    </div>
  );
}
