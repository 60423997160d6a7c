import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Input, Labelled } from "@/components/controls";
import { Rows } from "@/components/Page";
import { ErrorMessage } from "@/components/ErrorMessage";

import { Section } from "./Section";
import styles from "./Settings.module.css";

export function Secrets() {
  const { t } = useTranslation();
  const secrets = useCommand("secrets", {});
  const remove = useAction("remove_secret");
  const [removing, setRemoving] = useState<string | null>(null);
  return (
    <Section title={t("secrets.title")} note={t("secrets.note")}>
      <ErrorMessage error={secrets.error} past />
      <ErrorMessage error={remove.error} />
      {secrets.data && secrets.data.length > 0 && (
        <Rows>
          {secrets.data.map((name) => (
            <li key={name} className="row">
              <KeyRound className="muted" />
              <p className="grow">{name}</p>
              <Button
                variant="quiet"
                aria-label={t("removeNamed", { name })}
                onClick={() => setRemoving(name)}
              >
                {t("remove")}
              </Button>
            </li>
          ))}
        </Rows>
      )}
      <NewSecret />
      {removing !== null && (
        <ConfirmDialog
          title={t("secrets.removeTitle", { name: removing })}
          confirm={t("remove")}
          onClose={() => setRemoving(null)}
          onConfirm={() => remove.mutate({ name: removing })}
        >
          {t("secrets.removeNote")}
        </ConfirmDialog>
      )}
    </Section>
  );
}

function NewSecret() {
  const { t } = useTranslation();
  const [name, setName] = useState("");
  const [value, setValue] = useState("");
  const save = useMutation({
    mutationFn: () => call("set_secret", { name: name.trim(), value }),
    onSuccess: () => {
      setName("");
      setValue("");
    },
  });
  return (
    <>
      <form
        className={styles.entry}
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <Labelled label={t("secrets.name")}>
          {(control) => (
            <Input {...control} value={name} onChange={(e) => setName(e.target.value)} />
          )}
        </Labelled>
        <Labelled label={t("secrets.value")}>
          {(control) => (
            <Input
              {...control}
              type="password"
              value={value}
              onChange={(e) => setValue(e.target.value)}
            />
          )}
        </Labelled>
        <Button type="submit" disabled={!name.trim() || !value || save.isPending}>
          {t("secrets.save")}
        </Button>
      </form>
      <ErrorMessage error={save.error} />
    </>
  );
}
