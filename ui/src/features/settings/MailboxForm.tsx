import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type MailSetup, onEvent, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { Input, Labelled, Select } from "@/components/controls";
import { CopyButton } from "@/components/CopyButton";
import { Dialog, DialogActions } from "@/components/Dialog";
import { ErrorMessage } from "@/components/ErrorMessage";

import { type MailEntries, NO_ENTRIES, providerOf, toSetup } from "./mailSetup";
import styles from "./Settings.module.css";

export function MailboxForm() {
  const { t } = useTranslation();
  const { data: providers = [] } = useCommand("mail_providers", {});
  const [entries, setEntries] = useState(NO_ENTRIES);
  const [signInPage, setSignInPage] = useState<string | null>(null);
  useEffect(
    () =>
      onEvent((event) => {
        if (event.type === "mail_sign_in") setSignInPage(event.url);
      }),
    [],
  );
  const connect = useMutation({
    // The mutation's variables hold the password, so they aren't cached.
    gcTime: 0,
    mutationFn: (setup: MailSetup) => call("connect_mailbox", { setup }),
    onSuccess: () => setEntries(NO_ENTRIES),
    onSettled: () => setSignInPage(null),
  });
  const provider = providerOf(entries, providers);
  const setup = toSetup(entries, provider);

  const box = (name: Exclude<keyof MailEntries, "provider">, note?: string) => (
    <Labelled label={t(`mailboxes.${name}`)} note={note}>
      {(control) => (
        <Input
          {...control}
          type={name === "password" ? "password" : "text"}
          value={entries[name]}
          onChange={({ target }) => setEntries({ ...entries, [name]: target.value })}
        />
      )}
    </Labelled>
  );

  return (
    <>
      <form
        className={styles.endpoint}
        onSubmit={(event) => {
          event.preventDefault();
          if (setup) connect.mutate(setup);
        }}
      >
        <div className={styles.pairs}>
          {box("address")}
          {entries.address && (
            <Labelled label={t("mailboxes.provider")}>
              {(control) => (
                <Select
                  {...control}
                  value={provider?.id ?? ""}
                  onChange={({ target }) => setEntries({ ...entries, provider: target.value })}
                >
                  {providers.map(({ id, name }) => (
                    <option key={id} value={id}>
                      {name}
                    </option>
                  ))}
                  <option value="">{t("mailboxes.other")}</option>
                </Select>
              )}
            </Labelled>
          )}
          {entries.address && !provider && (
            <>
              {box("imap", t("mailboxes.serverNote"))}
              {box("smtp", t("mailboxes.serverNote"))}
              {box("user", t("mailboxes.userNote"))}
            </>
          )}
          {entries.address && provider?.oauth && box("clientId", t("mailboxes.clientIdNote"))}
          {entries.address && !provider?.oauth && box("password", t("mailboxes.passwordNote"))}
        </div>
        <div className="row">
          <Button type="submit" disabled={!setup || connect.isPending}>
            {t(connect.isPending ? "mailboxes.connecting" : "mailboxes.connect")}
          </Button>
        </div>
      </form>
      {connect.error?.code !== "mail.cancelled" && <ErrorMessage error={connect.error} />}
      {connect.data?.sending_problem && (
        <>
          <p>{t("mailboxes.cantSend")}</p>
          <ErrorMessage error={connect.data.sending_problem} />
        </>
      )}
      {signInPage !== null && <SignIn page={signInPage} />}
    </>
  );
}

function SignIn({ page }: { page: string }) {
  const { t } = useTranslation();
  const cancel = () => void call("cancel_mail_sign_in", {});
  return (
    <Dialog title={t("mailboxes.signIn")} onClose={cancel}>
      <p>{t("mailboxes.signInNote")}</p>
      <DialogActions>
        <Button onClick={cancel}>{t("cancel")}</Button>
        <CopyButton name={t("mailboxes.signInPage")} text={page} />
      </DialogActions>
    </Dialog>
  );
}
