import { useState } from "react";
import { useTranslation } from "react-i18next";

import { useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { Input, Labelled } from "@/components/controls";
import { Rows } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useFormat } from "@/i18n";

import { Section } from "./Section";
import styles from "./Settings.module.css";

export function Memory() {
  const { t } = useTranslation();
  const format = useFormat();
  const facts = useCommand("facts", {});
  const remember = useAction("remember_fact");
  const forget = useAction("forget_fact");
  const [text, setText] = useState("");
  return (
    <Section title={t("memory.title")} note={t("memory.note")}>
      {facts.data?.length === 0 && <p className="muted small">{t("memory.none")}</p>}
      {facts.data && facts.data.length > 0 && (
        <Rows>
          {facts.data.map((fact) => (
            <li key={fact.id} className="row">
              <div className="grow">
                <p>{fact.text}</p>
                <p className="muted small">{format.time(fact.noted_at)}</p>
              </div>
              <Button
                variant="quiet"
                aria-label={t("memory.forgetNamed", { text: fact.text })}
                onClick={() => forget.mutate({ id: fact.id })}
              >
                {t("memory.forget")}
              </Button>
            </li>
          ))}
        </Rows>
      )}
      <form
        className={styles.entry}
        onSubmit={(event) => {
          event.preventDefault();
          remember.mutate({ text, folder: null }, { onSuccess: () => setText("") });
        }}
      >
        <Labelled label={t("memory.add")}>
          {(control) => (
            <Input
              {...control}
              placeholder={t("memory.example")}
              value={text}
              onChange={(e) => setText(e.target.value)}
            />
          )}
        </Labelled>
        <Button type="submit" disabled={!text.trim() || remember.isPending}>
          {t("memory.save")}
        </Button>
      </form>
      <ErrorMessage error={facts.error ?? remember.error ?? forget.error} />
    </Section>
  );
}
