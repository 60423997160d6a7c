import { Mail } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { useAction, useCommand } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Rows } from "@/components/Page";
import { Tag } from "@/components/Tag";
import { ErrorMessage } from "@/components/ErrorMessage";

import { MailboxForm } from "./MailboxForm";
import { Section } from "./Section";

export function Mailboxes() {
  const { t } = useTranslation();
  const { data: mailboxes = [], error } = useCommand("mailboxes", {});
  const remove = useAction("remove_mailbox");
  const [removing, setRemoving] = useState<string | null>(null);
  return (
    <Section title={t("mailboxes.title")} note={t("mailboxes.note")}>
      <ErrorMessage error={error} past />
      <ErrorMessage error={remove.error} />
      {mailboxes.length > 0 && (
        <Rows>
          {mailboxes.map(({ address, imap }, place) => (
            <li key={address} className="row">
              <Mail className="muted" />
              <p className="grow">
                {address} <span className="muted small">{imap.host}</span>
              </p>
              {place === 0 && mailboxes.length > 1 && (
                <Tag tone="neutral">{t("mailboxes.first")}</Tag>
              )}
              <Button
                variant="quiet"
                aria-label={t("removeNamed", { name: address })}
                onClick={() => setRemoving(address)}
              >
                {t("remove")}
              </Button>
            </li>
          ))}
        </Rows>
      )}
      <MailboxForm />
      {removing !== null && (
        <ConfirmDialog
          title={t("mailboxes.removeTitle", { address: removing })}
          confirm={t("remove")}
          onClose={() => setRemoving(null)}
          onConfirm={() => remove.mutate({ address: removing })}
        >
          {t("mailboxes.removeNote")}
        </ConfirmDialog>
      )}
    </Section>
  );
}
