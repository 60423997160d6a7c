import { useTranslation } from "react-i18next";

import { useAction, useCommand } from "@/api";
import { Loading } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useLabel, useLanguage } from "@/i18n";
import { useNavigation } from "@/navigation";

import styles from "./Gallery.module.css";

/** Maps a word in a template's name to the node family whose icon it gets. */
const FAMILIES = Object.entries({
  pdf: "pdf",
  photo: "image",
  table: "table",
  workbook: "workbook",
  zip: "zip",
  html: "html",
  utf8: "text",
});

/** The templates, where the canvas will be. One that is picked becomes a workflow, ready to run. */
export function Gallery() {
  const { t } = useTranslation();
  const label = useLabel();
  const language = useLanguage();
  const { openWorkflow } = useNavigation();
  const templates = useCommand("templates", {});
  const made = useAction("import_template");
  const pick = (name: string) =>
    made.mutate(
      { name, language },
      { onSuccess: ({ id }) => openWorkflow({ view: "open", id, toRun: true }) },
    );
  return (
    <section className={styles.gallery} aria-label={t("start.gallery")}>
      <header>
        <h2>{t("start.galleryTitle")}</h2>
        <p className="muted">{t("start.galleryNote")}</p>
      </header>
      <ErrorMessage error={templates.error ?? made.error} />
      {templates.isPending && <Loading />}
      <ul>
        {templates.data?.map(({ name, title, description }) => {
          const node = FAMILIES.find(([word]) => name.includes(word))?.[1] ?? "file";
          return (
            <li key={name}>
              <button
                disabled={made.isPending}
                title={label(description)}
                onClick={() => pick(name)}
              >
                <span className="row">
                  <FigureIcon figure={{ kind: "step", node }} />
                  <strong>{label(title)}</strong>
                </span>
                <span className={styles.description}>{label(description)}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
