import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { call, type DefinitionView, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { matches } from "@/components/matches";
import { Rows } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel, useLanguage } from "@/i18n";

interface Props {
  /** What is searched for, in either language. */
  words: string;
  onMade: (definition: DefinitionView) => void;
}

/** The gallery. Using a template makes it a workflow of the user's own. */
export function Templates({ words, onMade }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const language = useLanguage();
  const templates = useCommand("templates", {});
  const made = useMutation({
    mutationFn: (name: string) => call("import_template", { name, language }),
    onSuccess: onMade,
  });
  const found = templates.data?.filter(({ title, description }) =>
    matches(words, title.en, title.zh, description.en, description.zh),
  );
  if (found?.length === 0) return null;
  return (
    <>
      <h2>{t("workflows.templates")}</h2>
      <ErrorMessage error={templates.error ?? made.error} />
      <Rows>
        {found?.map(({ name, title, description }) => (
          <li key={name} className="row">
            <div className="grow">
              <h3>{label(title)}</h3>
              <p className="muted small">{label(description)}</p>
            </div>
            <Button
              aria-label={`${t("workflows.useTemplate")}: ${label(title)}`}
              disabled={made.isPending}
              onClick={() => made.mutate(name)}
            >
              {t("workflows.useTemplate")}
            </Button>
          </li>
        ))}
      </Rows>
    </>
  );
}
