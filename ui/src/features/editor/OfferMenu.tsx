import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type Pointer, type PointerOffer, type SettingKey } from "@/api";
import { matches } from "@/components/matches";
import { Trouble } from "@/components/Trouble";
import { useLabel } from "@/i18n";

import { useEditing } from "./context";
import styles from "./Inspector.module.css";
import { Menu, MenuNote } from "./Menu";

export interface MenuAction {
  icon: LucideIcon;
  label: string;
  run: () => void;
}

/** What a menu was opened for. */
export interface Asking {
  anchor: DOMRect | undefined;
  comparedWith?: Pointer;
  onPick: (offer: PointerOffer) => void;
}

interface Props extends Asking {
  step: string;
  setting: SettingKey;
  /** Other ways to give the value. */
  actions: MenuAction[];
  onClose: () => void;
}

/** The earlier results that fit a setting, under the titles of their steps. */
export function OfferMenu({
  step,
  setting,
  anchor,
  comparedWith,
  actions,
  onPick,
  onClose,
}: Props) {
  const { t } = useTranslation();
  const label = useLabel();
  const { store } = useEditing();
  const [search, setSearch] = useState("");
  const offers = useQuery({
    queryKey: ["draft_offers", step, setting, comparedWith],
    queryFn: async () => {
      const { draft } = await store.settled();
      return call("draft_offers", {
        draft,
        step,
        key: setting,
        compared_with: comparedWith ?? null,
      });
    },
    gcTime: 0,
  });
  const found = (offers.data ?? []).filter((it) => matches(search, label(it.name), label(it.step)));
  const steps = new Map(found.map((offer) => [offer.pointer.step, offer.step]));
  const closing = (run: () => void) => () => {
    onClose();
    run();
  };

  return (
    <Menu
      title={t("editor.offers.title")}
      placeholder={t("editor.offers.search")}
      anchor={anchor}
      search={search}
      onSearch={setSearch}
      onClose={onClose}
    >
      {[...steps].map(([id, title]) => (
        <Command.Group key={id} value={id} heading={label(title)}>
          {found
            .filter(({ pointer }) => pointer.step === id)
            .map((offer) => (
              <Command.Item
                key={offer.source}
                value={offer.source}
                onSelect={closing(() => onPick(offer))}
              >
                <span className={styles.capital}>{label(offer.name)}</span>
              </Command.Item>
            ))}
        </Command.Group>
      ))}
      <Trouble error={offers.error} />
      {offers.isSuccess && found.length === 0 && <MenuNote>{t("editor.offers.none")}</MenuNote>}
      {!offers.isPending && actions.length > 0 && (
        <Command.Group heading={t("editor.offers.other")}>
          {actions.map(({ icon: Icon, label, run }) => (
            <Command.Item key={label} value={label} onSelect={closing(run)}>
              <Icon />
              {label}
            </Command.Item>
          ))}
        </Command.Group>
      )}
    </Menu>
  );
}
