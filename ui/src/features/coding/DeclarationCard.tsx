import { useTranslation } from "react-i18next";

import type { Declaration } from "@/api";
import { CopyButton } from "@/components/CopyButton";
import { Tag } from "@/components/Tag";
import { OutputValue } from "@/features/run/OutputValue";

import styles from "./Declaration.module.css";

const SEVERITY_TONES = { high: "danger", medium: "waiting", low: "neutral" } as const;

interface Props {
  declaration: Declaration;
  /** Its place among several scripts. */
  number?: number;
  /** The script is what was asked for, so it starts unfolded. */
  showsCode?: boolean;
}

/** A script, with the verdict of the Coder and the Reviewer. */
export function DeclarationCard({ declaration, number, showsCode = false }: Props) {
  const { t } = useTranslation();
  const { verdict, rounds, risks, summary, code, input, result } = declaration;
  const hasInput = input !== null && (typeof input !== "object" || Object.keys(input).length > 0);
  return (
    <section className={styles.declaration} aria-label={t("declaration.title")}>
      <header className="row wrap">
        <h3>
          {t("declaration.title")} {number}
        </h3>
        <Tag tone={verdict === "passed" ? "accent" : "waiting"}>
          {t(`declaration.verdict.${verdict}`)}
        </Tag>
        <span className="muted small">{t("declaration.rounds", { count: rounds })}</span>
      </header>
      <p>{summary}</p>
      {risks.length > 0 && (
        <ul className="stack tight" aria-label={t("declaration.risks")}>
          {risks.map(({ problem, severity, suggestion, doubt }, place) => (
            <li key={place}>
              <Tag tone={SEVERITY_TONES[severity]}>{t(`declaration.severity.${severity}`)}</Tag>{" "}
              {doubt && <Tag>{t("declaration.doubt")}</Tag>} {problem}
              <p className="muted small">{suggestion}</p>
            </li>
          ))}
        </ul>
      )}
      <details open={showsCode}>
        <summary className="muted small">{t("declaration.code")}</summary>
        <div className={styles.script}>
          <pre tabIndex={0}>{code}</pre>
          <CopyButton name={t("declaration.code")} text={code} />
          {hasInput && (
            <section>
              <h4>{t("declaration.input")}</h4>
              <OutputValue value={input} />
            </section>
          )}
          <section>
            <h4>{t(result === null ? "declaration.noResult" : "declaration.result")}</h4>
            <OutputValue value={result} />
          </section>
        </div>
      </details>
    </section>
  );
}
