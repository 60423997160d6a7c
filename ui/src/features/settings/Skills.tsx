import { useTranslation } from "react-i18next";

import { useCommand } from "@/api";
import { Rows } from "@/components/Page";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useReadable } from "@/i18n";

import { Section } from "./Section";
import styles from "./Settings.module.css";

export function Skills() {
  const { t } = useTranslation();
  const readable = useReadable();
  const { data, error } = useCommand("skills", {});
  return (
    <Section title={t("skills.title")} note={data && t("skills.note", { folder: data.folder })}>
      <ErrorMessage error={error} />
      {data?.problems.map((problem, place) => (
        <ErrorMessage key={place} error={problem} />
      ))}
      {data && (
        <Rows>
          {data.skills.map(({ name, description, when, recipe, built_in }) => (
            <li key={name}>
              <details>
                <summary>
                  {built_in ? t(`skills.builtIn.${name}`, description) : description || name}{" "}
                  {!built_in && <Tag tone="accent">{t("skills.own")}</Tag>}
                </summary>
                <p className={styles.recipe}>{recipe}</p>
              </details>
              <p className="muted small">
                {t("skills.when", { phrases: readable(when).join(t("listSeparator")) })}
              </p>
            </li>
          ))}
        </Rows>
      )}
    </Section>
  );
}
