import { useMutation } from "@tanstack/react-query";
import { Store, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type ChatId, type TeamView } from "@/api";
import { Button } from "@/components/Button";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Select } from "@/components/controls";
import { ErrorMessage } from "@/components/ErrorMessage";
import { useLabel } from "@/i18n";
import { useNavigation } from "@/navigation";

import { CustomerInput } from "./CustomerInput";
import type { Setup } from "./useChat";

interface Props {
  id: ChatId | null;
  teams: TeamView[];
  /** Undefined if the team's file is gone. */
  team: TeamView | undefined;
  setup: Setup;
  onChange: (part: Partial<Setup>) => void;
  onOpenShop: () => void;
}

/** The team and the customer, which can be chosen until the first message. */
export function ChatHeader({ id, teams, team, setup, onChange, onOpenShop }: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { openChat } = useNavigation();
  const [deleting, setDeleting] = useState(false);
  const remove = useMutation({
    mutationKey: ["delete_chat"],
    gcTime: Infinity,
    mutationFn: (chat: ChatId) => call("delete_chat", { chat }),
    onSuccess: () => openChat(null),
  });
  return (
    <>
      <header className="row">
        {id === null ? (
          <>
            <Select
              aria-label={t("teams.team")}
              value={setup.team}
              onChange={(e) => onChange({ team: e.target.value })}
            >
              {teams.map(({ name, title }) => (
                <option key={name} value={name}>
                  {label(title)}
                </option>
              ))}
            </Select>
            {team?.uses_shop && (
              <CustomerInput
                value={setup.customer}
                onChange={(customer) => onChange({ customer })}
              />
            )}
          </>
        ) : (
          <>
            <h1 className="truncate">{team ? label(team.title) : setup.team}</h1>
            {team?.uses_shop && (
              <p className="muted truncate">
                {setup.customer
                  ? t("teams.asCustomer", { customer: setup.customer })
                  : t("teams.visitor")}
              </p>
            )}
          </>
        )}
        <span className="grow" />
        {team?.uses_shop && (
          <Button onClick={onOpenShop}>
            <Store />
            {t("shop.title")}
          </Button>
        )}
        {id !== null && (
          <Button
            variant="quiet"
            aria-label={t("teams.delete")}
            title={t("teams.delete")}
            onClick={() => setDeleting(true)}
          >
            <Trash2 />
          </Button>
        )}
      </header>
      <ErrorMessage error={remove.error} />
      {id !== null && deleting && (
        <ConfirmDialog
          title={t("teams.deleteTitle")}
          confirm={t("teams.deleteConfirm")}
          onClose={() => setDeleting(false)}
          onConfirm={() => remove.mutate(id)}
        >
          {t("teams.deleteNote")}
        </ConfirmDialog>
      )}
    </>
  );
}
