import { Bell, Ellipsis, Globe, Mail, Plug, Terminal } from "lucide-react";
import { createElement } from "react";
import { useTranslation } from "react-i18next";

import type { Withheld } from "@/api";

import styles from "./Preview.module.css";

const ICONS = {
  request: Globe,
  mail: Mail,
  command: Terminal,
  tool: Plug,
  notification: Bell,
  more: Ellipsis,
};

/** The mail, programs and requests that a preview listed instead of performing them. */
export function WithheldList({ withheld }: { withheld: Withheld[] }) {
  const { t } = useTranslation();
  if (withheld.length === 0) return null;

  function words(item: Withheld): [what: string, detail: string] {
    switch (item.kind) {
      case "request":
        return [t("preview.withheld.request", item), `${item.method} ${item.body}`];
      case "mail":
        return [t("preview.withheld.mail", { to: item.to.join(t("listSeparator")) }), item.subject];
      case "command":
        return [t("preview.withheld.command", item), item.arguments.join(" ")];
      case "tool":
        return [t("preview.withheld.tool", item), item.arguments.join(", ")];
      case "notification":
        return [t("preview.withheld.notification"), item.text];
      case "more":
        return [t("preview.withheld.more"), ""];
    }
  }

  return (
    <section className={styles.withheld}>
      <h3 className="small">{t("preview.withheld.title")}</h3>
      <ul tabIndex={0}>
        {withheld.map((item, place) => {
          const [what, detail] = words(item);
          return (
            <li key={place}>
              {createElement(ICONS[item.kind])}
              <p className="grow">
                {what} <span className="muted small">{detail}</span>
              </p>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
