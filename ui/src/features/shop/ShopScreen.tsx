import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type ShopOrder, useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { LongList } from "@/components/LongList";
import { Loading, Page } from "@/components/Page";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLanguage } from "@/i18n";

import styles from "./Shop.module.css";
import { ShopImport } from "./ShopImport";
import { ShopSettingsForm } from "./ShopSettingsForm";

const ROW_HEIGHT = 52;

function money(currency: string, hundredths: number): string {
  const gap = /\p{L}$/u.test(currency) ? " " : "";
  return `${currency}${gap}${(hundredths / 100).toFixed(hundredths % 100 ? 2 : 0)}`;
}

interface Props {
  /** Whose orders are listed. Without one, those of the shop's default customer. */
  customer: string | null;
  onBack: () => void;
}

/** The data that a shop's team answers from. */
export function ShopScreen({ customer, onBack }: Props) {
  const { t } = useTranslation();
  const shop = useCommand("shop", {});
  const reset = useAction("reset_shop");
  const [resetting, setResetting] = useState(false);
  const shown = (customer ?? shop.data?.default_customer ?? "").trim();
  return (
    <Page
      title={t("shop.title")}
      actions={
        <Button autoFocus onClick={onBack}>
          <ArrowLeft />
          {t("shop.back")}
        </Button>
      }
    >
      <p className="muted">{t("shop.note")}</p>
      <ErrorMessage error={shop.error ?? reset.error} />
      {shop.isPending && <Loading />}
      {shop.data && (
        <>
          <ShopImport key={reset.submittedAt} counts={shop.data.counts} />
          {!shop.data.settings.is_sample && <ShopSettingsForm settings={shop.data.settings} />}
          {shown !== "" && <Orders customer={shown} currency={shop.data.settings.currency} />}
          <Products currency={shop.data.settings.currency} />
          <div>
            <Button onClick={() => setResetting(true)}>{t("shop.reset")}</Button>
          </div>
        </>
      )}
      {resetting && (
        <ConfirmDialog
          title={t("shop.resetTitle")}
          confirm={t("shop.resetConfirm")}
          onClose={() => setResetting(false)}
          onConfirm={() => reset.mutate({})}
        >
          {t("shop.resetNote")}
        </ConfirmDialog>
      )}
    </Page>
  );
}

const units = (rows: { quantity: number }[]) => rows.reduce((sum, row) => sum + row.quantity, 0);

function Orders({ customer, currency }: { customer: string; currency: string }) {
  const { t } = useTranslation();
  const { data: orders, error } = useCommand("shop_orders", { customer });
  const title = t("shop.ordersOf", { customer });
  const state = ({ status, items, refunds }: ShopOrder) => {
    const last = refunds.at(-1);
    if (!last) return <Tag>{t(`shop.status.${status}`)}</Tag>;
    const extent = units(refunds) < units(items) ? "partRefund" : "refund";
    return <Tag tone="waiting">{t(`shop.${extent}.${last.kind}`)}</Tag>;
  };
  const contents = ({ items }: ShopOrder) =>
    items
      .map(({ product, quantity }) => (quantity > 1 ? `${product} ×${String(quantity)}` : product))
      .join(t("listSeparator"));
  return (
    <section className="stack">
      <h2>{title}</h2>
      <ErrorMessage error={error} />
      {orders?.length === 0 && <p className="muted">{t("shop.noOrders")}</p>}
      {orders && orders.length > 0 && (
        <LongList label={title} items={orders} rowHeight={ROW_HEIGHT} className={styles.list}>
          {(order) => (
            <>
              <Words name={order.id} note={contents(order)} />
              {state(order)}
              <span className={styles.amount}>{money(currency, order.amount)}</span>
            </>
          )}
        </LongList>
      )}
    </section>
  );
}

function Products({ currency }: { currency: string }) {
  const { t } = useTranslation();
  const isChinese = useLanguage() === "zh";
  const { data: products, error } = useCommand("shop_products", {});
  const title = t("shop.kind.products");
  return (
    <section className="stack">
      <h2>{title}</h2>
      <ErrorMessage error={error} />
      {products && (
        <LongList label={title} items={products} rowHeight={ROW_HEIGHT} className={styles.list}>
          {({ name, features, features_zh, price }) => (
            <>
              <Words name={name} note={(isChinese && features_zh) || features} />
              <span className={styles.amount}>{money(currency, price)}</span>
            </>
          )}
        </LongList>
      )}
    </section>
  );
}

function Words({ name, note }: { name: string; note: string }) {
  return (
    <div className="grow" title={note}>
      <p className="truncate">{name}</p>
      <p className="muted small truncate">{note}</p>
    </div>
  );
}
