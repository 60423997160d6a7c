import { useId } from "react";
import { useTranslation } from "react-i18next";

import { useCommand } from "@/api";
import { Input } from "@/components/controls";

const SUGGESTED = 50;

interface Props {
  /** Null for the shop's default. */
  value: string | null;
  onChange: (customer: string) => void;
}

/** Takes any of the shop's customers, and suggests those that hold what has been typed. */
export function CustomerInput({ value, onChange }: Props) {
  const { t } = useTranslation();
  const list = useId();
  const shop = useCommand("shop", {}).data;
  if (!shop) return null;
  const typed = (value ?? "").trim().toLowerCase();
  const matching = shop.customers.filter((customer) => customer.toLowerCase().includes(typed));
  return (
    <>
      <div>
        <Input
          aria-label={t("teams.customer")}
          title={t("teams.customer")}
          placeholder={t("teams.visitor")}
          list={list}
          value={value ?? shop.default_customer ?? ""}
          onChange={(event) => onChange(event.target.value)}
        />
        <datalist id={list}>
          {matching.slice(0, SUGGESTED).map((customer) => (
            <option key={customer} value={customer} />
          ))}
        </datalist>
      </div>
      {typed !== "" && matching.length === 0 && (
        <p className="muted small truncate">{t("shop.noOrders")}</p>
      )}
    </>
  );
}
