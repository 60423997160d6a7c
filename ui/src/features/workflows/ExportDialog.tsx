import { useMutation } from "@tanstack/react-query";
import { join } from "@tauri-apps/api/path";
import { save } from "@tauri-apps/plugin-dialog";
import { Check } from "lucide-react";
import { useId, useState } from "react";
import { useTranslation } from "react-i18next";

import {
  call,
  type DefinitionId,
  type ExportFormat,
  type ExportNote,
  type Problem,
  useCommand,
} from "@/api";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Loading } from "@/components/Page";
import { RevealButton } from "@/components/RevealButton";
import { Spinner } from "@/components/Spinner";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel, useLanguage } from "@/i18n";
import { explain } from "@/i18n/errors";

import { BundleFiles, useBundleFiles } from "./BundleFiles";
import styles from "./Export.module.css";
import { fileNameFor } from "./fileName";

type Format = ExportFormat | "bundle";

/** Two of them are JSON, and would otherwise be offered the same file. */
const EXTENSIONS: Record<Format, string> = {
  canvas: "json",
  bundle: "tenon.zip",
  n8n: "n8n.json",
  dify: "yml",
  png: "png",
  svg: "svg",
  mermaid: "mmd",
  plan: "py",
};

interface Props {
  id: DefinitionId;
  version: number;
  name: string;
  /** Where the file dialog opens. */
  folder: string;
  onClose: () => void;
}

/** A format's notes, or its refusal, are shown before any file is chosen. */
export function ExportDialog({ id, version, name, folder, onClose }: Props) {
  const { t } = useTranslation();
  const group = useId();
  const [format, setFormat] = useState<Format>("canvas");
  const source = { kind: "definition", id, version } as const;
  const bundle = useBundleFiles(source);
  const args = { source, format: format === "bundle" ? "canvas" : format, language: useLanguage() };
  const tried = useCommand("export", { ...args, path: null });
  const nameOf = useStepNames(id, version);
  const saved = useMutation({
    mutationFn: async () => {
      const extension = EXTENSIONS[format];
      const path = await save({
        title: t("workflows.exportTitle"),
        defaultPath: await join(folder, fileNameFor(name, extension)),
        filters: [
          {
            name: t(`exporting.formats.${format}.title`),
            extensions: extension.split(".").slice(-1),
          },
        ],
      });
      if (path === null) return null;
      await (format === "bundle"
        ? call("export_bundle", { source, folder, inputs: bundle.chosen, path })
        : call("export", { ...args, path }));
      return path;
    },
  });

  return (
    <Dialog title={t("workflows.exportTitle")} onClose={onClose}>
      <fieldset
        className={styles.formats}
        aria-label={t("exporting.format")}
        disabled={saved.isPending}
      >
        {(Object.keys(EXTENSIONS) as Format[]).map((each) => (
          <label key={each}>
            <input
              type="radio"
              name={group}
              checked={each === format}
              onChange={() => {
                setFormat(each);
                saved.reset();
              }}
            />
            <strong>{t(`exporting.formats.${each}.title`)}</strong>
            <span className="muted small">{t(`exporting.formats.${each}.use`)}</span>
          </label>
        ))}
      </fieldset>
      <div className={styles.notes} role="group" aria-label={t("exporting.notes")} tabIndex={0}>
        {tried.isPending && <Loading />}
        {tried.isSuccess &&
          (format === "bundle" ? (
            <BundleFiles {...bundle} />
          ) : (
            <Notes notes={tried.data.notes} nameOf={nameOf} />
          ))}
        {tried.isSuccess && (format === "png" || format === "svg") && (
          <img src={`data:image/svg+xml,${encodeURIComponent(tried.data.text)}`} alt={name} />
        )}
        {tried.error?.code === "export.unsupported" ? (
          <Refusal problems={tried.error.problems} nameOf={nameOf} />
        ) : (
          <ErrorMessage error={tried.error} />
        )}
      </div>
      <ErrorMessage error={saved.error} />
      {saved.data && (
        <div className={styles.saved} role="status">
          <Check />
          <p className="grow">{t("workflows.exported", { path: saved.data })}</p>
          <RevealButton path={saved.data}>{t("run.reveal")}</RevealButton>
        </div>
      )}
      <DialogActions>
        {saved.isPending && <Spinner />}
        <Button onClick={onClose}>{t("close")}</Button>
        <Button
          variant="primary"
          disabled={!tried.isSuccess || saved.isPending}
          onClick={() => saved.mutate()}
        >
          {t("exporting.save")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

type NameOf = (step: string) => string;

/** Steps with the same title are numbered from the top. */
function useStepNames(id: DefinitionId, version: number): NameOf {
  const label = useLabel();
  const boxes = useCommand("definition", { id, version }).data?.diagram.boxes ?? [];
  return (step) => {
    const box = boxes.find(({ figure }) => figure.id === step);
    if (!box) return step;
    const title = label(box.figure.title);
    const alike = boxes.filter(({ figure }) => label(figure.title) === title);
    return alike.length > 1 ? `${title} (${alike.indexOf(box) + 1})` : title;
  };
}

function Notes({ notes, nameOf }: { notes: ExportNote[]; nameOf: NameOf }) {
  const { t } = useTranslation();
  const label = useLabel();
  if (notes.length === 0) return <p className="muted">{t("exporting.noNotes")}</p>;
  return (
    <>
      <h3>{t("exporting.notes")}</h3>
      <ul>
        {notes.map(({ steps, text }, place) => (
          <li key={place}>
            <p>{label(text)}</p>
            <p className="muted small">{steps.map(nameOf).join(t("listSeparator"))}</p>
          </li>
        ))}
      </ul>
    </>
  );
}

function Refusal({ problems, nameOf }: { problems: Problem[]; nameOf: NameOf }) {
  const { t } = useTranslation();
  const language = useLanguage();
  return (
    <div role="alert">
      <h3>{t("exporting.refused")}</h3>
      <p>{t("exporting.refusedHint")}</p>
      <ul>
        {problems.map((problem, place) => (
          <li key={place}>
            <strong>{problem.step !== null && nameOf(problem.step)}</strong>
            <p className="muted small">{explain(problem, language).what}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
