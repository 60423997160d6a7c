import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { ToolTotal } from "@/api";
import { Button } from "@/components/Button";
import { useFormat } from "@/i18n";

import styles from "./Activity.module.css";
import { useCallName } from "./useCallName";

const ORDERS = ["calls", "mean_milliseconds", "failures"] as const;
const COLUMNS = ["calls", "failures", "mean_milliseconds", "longest_milliseconds"] as const;
const FIRST = 5;

export function ToolTotals({ totals }: { totals: ToolTotal[] }) {
  const { t } = useTranslation();
  const format = useFormat();
  const nameOf = useCallName();
  const [order, setOrder] = useState<(typeof ORDERS)[number]>("calls");
  const [shown, setShown] = useState(FIRST);
  const sorted = totals.toSorted((a, b) => b[order] - a[order]);
  return (
    <section className="stack" aria-label={t("activity.tools")}>
      <header className="row">
        <h2 className="grow">{t("activity.tools")}</h2>
        <div className={styles.orders}>
          {ORDERS.map((it) => (
            <button key={it} aria-pressed={it === order} onClick={() => setOrder(it)}>
              {t(`activity.order.${it}`)}
            </button>
          ))}
        </div>
      </header>
      <div className={styles.totals}>
        <table>
          <thead>
            <tr>
              <th>{t("activity.tool")}</th>
              {COLUMNS.map((column) => (
                <th key={column} aria-sort={column === order ? "descending" : undefined}>
                  {t(`activity.column.${column}`)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted.slice(0, shown).map((total) => (
              <tr key={total.name}>
                <th scope="row" title={total.name}>
                  {nameOf(total.name)}
                </th>
                <td>{total.calls}</td>
                <td data-failing={total.failures > 0}>{total.failures}</td>
                <td>{format.duration(total.mean_milliseconds)}</td>
                <td>{format.duration(total.longest_milliseconds)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {totals.length > shown && (
          <Button variant="quiet" onClick={() => setShown(Infinity)}>
            {t("more", { number: totals.length - shown })}
          </Button>
        )}
      </div>
    </section>
  );
}
