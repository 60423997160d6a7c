import { useTranslation } from "react-i18next";

import type { JsonValue } from "@/api";

import styles from "./Run.module.css";

const MOST_ITEMS = 50;

/** Renders an output according to its type. Tables and pictures arrive as summaries. */
export function OutputValue({ value }: { value: JsonValue | undefined }) {
  const { t } = useTranslation();
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  if (typeof value !== "object") return <span className={styles.text}>{value}</span>;

  if (Array.isArray(value)) {
    return (
      <ul>
        {value.slice(0, MOST_ITEMS).map((item, place) => (
          <li key={place}>
            <OutputValue value={item} />
          </li>
        ))}
        {value.length > MOST_ITEMS && (
          <li className="muted">{t("more", { number: value.length - MOST_ITEMS })}</li>
        )}
      </ul>
    );
  }

  const { type, width, height, columns, first_rows: rows, row_count: count } = value;
  if (type === "image" && typeof width === "number" && typeof height === "number") {
    return t("run.picture", { width, height });
  }
  if (
    type === "table" &&
    Array.isArray(columns) &&
    Array.isArray(rows) &&
    typeof count === "number"
  ) {
    return <Table caption={t("run.rows", { count })} columns={columns} rows={rows} />;
  }
  return <Table rows={Object.entries(value).map(([name, item]) => [name, item ?? null])} />;
}

function Table(props: { caption?: string; columns?: JsonValue[]; rows: JsonValue[] }) {
  const { caption, columns, rows } = props;
  const cells = (row: JsonValue, Cell: "th" | "td") =>
    [row].flat().map((cell, place) => (
      <Cell key={place}>
        <OutputValue value={cell} />
      </Cell>
    ));
  return (
    <div className={styles.table}>
      <table>
        {caption && <caption>{caption}</caption>}
        {columns && (
          <thead>
            <tr>{cells(columns, "th")}</tr>
          </thead>
        )}
        <tbody>
          {rows.map((row, place) => (
            <tr key={place}>{cells(row, "td")}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
