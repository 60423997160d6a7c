import { createContext, use } from "react";
import { useTranslation } from "react-i18next";

import { Select } from "@/components/controls";

/** The columns of the table that the step being edited works on, as far as they are known. */
export const ColumnsContext = createContext<string[]>([]);

/** Stands under a box for a column's name. Nothing while no column is known. */
export function ColumnPicker({ title, onPick }: { title: string; onPick: (name: string) => void }) {
  const { t } = useTranslation();
  const columns = use(ColumnsContext);
  if (columns.length === 0) return null;
  return (
    <Select
      aria-label={t("run.pickColumnFor", { title })}
      value=""
      onChange={({ target }) => onPick(target.value)}
    >
      <option value="">{t("run.pickColumn")}</option>
      {columns.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </Select>
  );
}
