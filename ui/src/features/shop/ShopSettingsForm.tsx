import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type ShopSettings, useAction } from "@/api";
import { Button } from "@/components/Button";
import { Input, Labelled } from "@/components/controls";
import { ErrorMessage } from "@/components/ErrorMessage";

import styles from "./Shop.module.css";

const PERIODS = ["return_days", "fault_days"] as const;
const MAX_DAYS = 3650;

/** The currency and the return periods of a user's own shop. */
export function ShopSettingsForm({ settings }: { settings: ShopSettings }) {
  const { t } = useTranslation();
  const configure = useAction("configure_shop");
  const [edits, setEdits] = useState<Partial<Record<keyof ShopSettings, string>>>({});
  const bound = (name: "currency" | (typeof PERIODS)[number]) => ({
    value: edits[name] ?? settings[name] ?? "",
    onChange: ({ target }: { target: { value: string } }) =>
      setEdits({ ...edits, [name]: target.value }),
  });

  function save() {
    const days = (text?: string) => (text ? Number(text) : undefined);
    const changes = {
      currency: edits.currency === "" ? undefined : edits.currency,
      return_days: days(edits.return_days),
      fault_days: days(edits.fault_days),
    };
    configure.mutate({ changes }, { onSuccess: () => setEdits({}) });
  }

  return (
    <section className="stack" aria-label={t("shop.settings.title")}>
      <h2>{t("shop.settings.title")}</h2>
      {settings.return_days === null && <p role="status">{t("shop.settings.noPeriod")}</p>}
      <form
        className={styles.reading}
        onSubmit={(event) => {
          event.preventDefault();
          save();
        }}
      >
        <Labelled label={t("shop.settings.currency")}>
          {(control) => <Input {...control} {...bound("currency")} />}
        </Labelled>
        {PERIODS.map((name) => (
          <Labelled key={name} label={t(`shop.settings.${name}`)}>
            {(control) => (
              <Input {...control} {...bound(name)} type="number" min={0} max={MAX_DAYS} />
            )}
          </Labelled>
        ))}
        <Button type="submit" disabled={Object.keys(edits).length === 0}>
          {t("shop.settings.save")}
        </Button>
      </form>
      <ErrorMessage error={configure.error} />
    </section>
  );
}
