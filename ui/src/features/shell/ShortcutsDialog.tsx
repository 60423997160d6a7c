import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Keys } from "@/components/Keys";

import styles from "./Palette.module.css";
import { SCREENS } from "./screens";
import { SHORTCUTS } from "./shortcuts";

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  return (
    <Dialog title={t("shortcuts.title")} onClose={onClose}>
      <div className={styles.sheet}>
        <List
          title={t("shortcuts.anywhere")}
          entries={[
            [t("commands.title"), SHORTCUTS.palette],
            [t("nav.newConversation"), SHORTCUTS.newConversation],
            ...SCREENS.map((screen): Entry => [t(`nav.${screen}`), SHORTCUTS[screen]]),
            [t("shortcuts.title"), SHORTCUTS.shortcuts],
          ]}
        />
        <List
          title={t("shortcuts.writing")}
          entries={[
            [t("shortcuts.send"), "Enter"],
            [t("shortcuts.newLine"), "Shift+Enter"],
          ]}
        />
      </div>
      <DialogActions>
        <Button onClick={onClose}>{t("close")}</Button>
      </DialogActions>
    </Dialog>
  );
}

type Entry = [action: string, keys: string];

function List({ title, entries }: { title: string; entries: Entry[] }) {
  return (
    <section>
      <h3 className="muted small">{title}</h3>
      <dl>
        {entries.map(([action, keys]) => (
          <div key={action} className="row">
            <dt className="grow">{action}</dt>
            <dd>
              <Keys keys={keys} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
