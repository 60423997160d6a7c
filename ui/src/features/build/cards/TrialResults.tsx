import { useTranslation } from "react-i18next";

import type { TrialResults as Results, TrialSample } from "@/api";
import { Account } from "@/features/run/Account";
import { useLabel } from "@/i18n";

import styles from "./checks.module.css";

/** What a trial made: the counts in and out of each step, and how its results begin. */
export function TrialResults({ results: { lines, steps, samples } }: { results: Results }) {
  const { t } = useTranslation();
  const label = useLabel();
  const pictures = samples.filter((sample) => sample.kind === "picture");
  return (
    <>
      <Account lines={lines} />
      {steps.length > 0 && (
        <dl className={styles.counts}>
          {steps.map(({ step, title, counts, given }) => (
            <div key={step} data-empty={given === 0}>
              <dt>{label(title)}</dt>
              <dd>{label(counts)}</dd>
            </div>
          ))}
        </dl>
      )}
      {pictures.length > 0 && (
        <div className={styles.pictures}>
          {pictures.map(({ path, thumbnail }) => (
            <img key={path} src={thumbnail} alt={path} title={path} />
          ))}
        </div>
      )}
      {samples.map(
        (sample, place) =>
          sample.kind !== "picture" && (
            <figure key={place} className={styles.sample}>
              <figcaption className="muted">
                {sample.kind === "table"
                  ? t("trial.resultOf", { step: label(sample.title) })
                  : label(sample.title)}
              </figcaption>
              {sample.kind === "table" ? <FirstRows table={sample} /> : <p>{sample.text}</p>}
            </figure>
          ),
      )}
    </>
  );
}

function FirstRows({ table }: { table: Extract<TrialSample, { kind: "table" }> }) {
  const { t } = useTranslation();
  const { columns, rows, row_count: count, column_count: columnCount } = table;
  const all = t("output.rows", { count });
  const facts = [
    rows.length < count ? t("output.firstOf", { shown: rows.length, all }) : all,
    columns.length < columnCount && t("trial.moreColumns", { count: columnCount - columns.length }),
  ];
  return (
    <>
      <div className={styles.rows} role="group" aria-label={t("trial.firstRows")} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((name, place) => (
                <th key={place}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, number) => (
              <tr key={number}>
                {row.map((cell, place) => (
                  <td key={place}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
    </>
  );
}
