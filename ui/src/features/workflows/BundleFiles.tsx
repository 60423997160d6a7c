import { useState } from "react";
import { useTranslation } from "react-i18next";

import { useCommand, type WorkflowSource } from "@/api";
import { Checkbox } from "@/components/controls";
import { useLabel } from "@/i18n";

/** The files that a bundle can carry. At first, its templates and logos are chosen. */
export function useBundleFiles(source: WorkflowSource) {
  const files = useCommand("bundle_files", { source }).data ?? [];
  const [picked, setChosen] = useState<string[]>();
  const chosen = picked ?? files.filter(({ is_asset }) => is_asset).map(({ input }) => input);
  return { files, chosen, setChosen };
}

export function BundleFiles({ files, chosen, setChosen }: ReturnType<typeof useBundleFiles>) {
  const { t } = useTranslation();
  const label = useLabel();
  if (files.length === 0) return <p className="muted">{t("reuse.bundle.noFiles")}</p>;
  return (
    <>
      <h3>{t("reuse.bundle.files")}</h3>
      <p className="muted small">{t("reuse.bundle.note")}</p>
      {files.map(({ input, title, path }) => (
        <div key={input}>
          <Checkbox
            label={t("reuse.bundle.file", { title: label(title), path })}
            checked={chosen.includes(input)}
            onChange={({ target }) =>
              setChosen(target.checked ? [...chosen, input] : chosen.filter((it) => it !== input))
            }
          />
        </div>
      ))}
    </>
  );
}
