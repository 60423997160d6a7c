import { Bell, Ellipsis, Globe, Mail, MailCheck, Paperclip, Plug, Terminal } from "lucide-react";
import { createElement } from "react";
import { useTranslation } from "react-i18next";

import type { Withheld } from "@/api";

import styles from "./Preview.module.css";

const ICONS = {
  request: Globe,
  mail: Mail,
  mail_change: MailCheck,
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
      case "mail": {
        const to = item.to.join(t("listSeparator"));
        return [t(`preview.withheld.${item.is_draft ? "draft" : "mail"}`, { to }), item.subject];
      }
      case "mail_change": {
        const { change, subject } = item;
        return change.kind === "move"
          ? [t("preview.withheld.move", { folder: change.folder }), subject]
          : [t(`preview.withheld.marks.${change.kind}`), subject];
      }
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
              <div className="grow">
                <p>
                  {what} <span className="muted small">{detail}</span>
                </p>
                {item.kind === "mail" && (
                  <>
                    <blockquote className="small">{item.body}</blockquote>
                    {item.attachments.map((name, place) => (
                      <p key={place} className="row small">
                        <Paperclip aria-label={t("preview.withheld.attachment")} /> {name}
                      </p>
                    ))}
                  </>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
