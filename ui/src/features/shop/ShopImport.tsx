import { open } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type ImportKind, type ImportOptions, type ShopCounts, useAction } from "@/api";
import { Button } from "@/components/Button";
import { Input, Labelled, Select } from "@/components/controls";
import { Rows } from "@/components/Page";
import { Spinner } from "@/components/Spinner";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";

import styles from "./Shop.module.css";

const KINDS = ["products", "bundles", "orders", "articles"] as const satisfies ImportKind[];

export function ShopImport({ counts }: { counts: ShopCounts }) {
  const { t } = useTranslation();
  const { mutate, variables: last, isPending, isSuccess, error } = useAction("import_shop");

  async function choose(kind: ImportKind, directory = false) {
    const path = await open({ title: t("shop.importTitle"), directory });
    if (path !== null) mutate({ kind, path, options: {} });
  }

  return (
    <Rows>
      {KINDS.map((kind) => (
        <li key={kind} className="stack">
          <div className="row">
            <div className="grow">
              <h2 className="row">
                {t(`shop.kind.${kind}`)} <Tag>{counts[kind]}</Tag>
              </h2>
              <p className="muted small">{t(`shop.needs.${kind}`)}</p>
            </div>
            {isPending && last.kind === kind && <Spinner />}
            {kind === "articles" && (
              <Button disabled={isPending} onClick={() => void choose(kind, true)}>
                {t("shop.importFolder")}
              </Button>
            )}
            <Button
              aria-label={t("shop.importNamed", { kind: t(`shop.kind.${kind}`) })}
              disabled={isPending}
              onClick={() => void choose(kind)}
            >
              {t("shop.import")}
            </Button>
          </div>
          {last?.kind === kind && isSuccess && (
            <p role="status">{t("shop.imported", { path: last.path })}</p>
          )}
          {last?.kind === kind && error && (
            <>
              <ErrorMessage error={error} />
              <Reading tried={last.options} onRetry={(options) => mutate({ ...last, options })} />
            </>
          )}
        </li>
      ))}
    </Rows>
  );
}

/** Options for a table whose format is ambiguous. */
function Reading({
  tried,
  onRetry,
}: {
  tried: ImportOptions;
  onRetry: (options: ImportOptions) => void;
}) {
  const { t } = useTranslation();
  const [options, setOptions] = useState(tried);
  const detect = t("shop.reading.detect");
  const bound = (name: keyof ImportOptions) => ({
    value: options[name] ?? "",
    onChange: ({ target: { value } }: { target: { value: string } }) => {
      const parsed = name === "header_row" ? Number(value) : value;
      setOptions({ ...options, [name]: value === "" ? undefined : parsed });
    },
  });
  return (
    <details open={Object.keys(tried).length > 0}>
      <summary className="muted">{t("shop.reading.title")}</summary>
      <form
        className={styles.reading}
        onSubmit={(event) => {
          event.preventDefault();
          onRetry(options);
        }}
      >
        <Labelled label={t("shop.reading.sheet")}>
          {(control) => <Input {...control} {...bound("sheet")} placeholder={detect} />}
        </Labelled>
        <Labelled label={t("shop.reading.header_row")}>
          {(control) => (
            <Input
              {...control}
              {...bound("header_row")}
              type="number"
              min={0}
              placeholder={detect}
            />
          )}
        </Labelled>
        <Labelled label={t("shop.reading.encoding")}>
          {(control) => <Input {...control} {...bound("encoding")} placeholder={detect} />}
        </Labelled>
        <Labelled label={t("shop.reading.decimal_mark")}>
          {(control) => (
            <Select {...control} {...bound("decimal_mark")}>
              <option value="">{detect}</option>
              <option value="point">1,234.5</option>
              <option value="comma">1.234,5</option>
            </Select>
          )}
        </Labelled>
        <Labelled label={t("shop.reading.date_order")}>
          {(control) => (
            <Select {...control} {...bound("date_order")}>
              <option value="">{detect}</option>
              <option value="day_first">{t("shop.reading.dayFirst")}</option>
              <option value="month_first">{t("shop.reading.monthFirst")}</option>
            </Select>
          )}
        </Labelled>
        <Button type="submit">{t("tryAgain")}</Button>
      </form>
    </details>
  );
}
