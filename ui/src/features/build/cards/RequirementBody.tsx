import { Fragment } from "react";
import { useTranslation } from "react-i18next";

import type { Requirement } from "@/api";
import { Tag } from "@/components/Tag";
import { useHighlight } from "@/features/canvas/spotlight";

import styles from "./cards.module.css";

export function RequirementBody({
  requirement,
  brief,
}: {
  requirement: Requirement;
  brief: boolean;
}) {
  const { t } = useTranslation();
  const spot = useHighlight();
  const { objects, actions, traits, remarks = [] } = requirement;
  if (brief) return <p className="muted">{actions.map(({ name }) => name).join(" → ")}</p>;

  const things = (role: "source" | "target") => {
    const found = objects.filter((thing) => thing.role === role);
    return (
      found.length > 0 && (
        <>
          <dt>{t(`requirement.${role}`)}</dt>
          <dd className="row wrap">
            {found.map(({ name, path }, place) => (
              <Fragment key={place}>
                {name !== path && <span>{name}</span>}
                {path !== null && <Tag tone="accent">{path}</Tag>}
              </Fragment>
            ))}
          </dd>
        </>
      )
    );
  };

  return (
    <dl className={styles.facts}>
      {things("source")}
      <dt>{t("requirement.actions")}</dt>
      <dd>
        <ol className={styles.actions}>
          {actions.map(({ id, name, words }) => (
            <li key={id} {...spot(id)}>
              <strong>{name}</strong>{" "}
              {words && name !== t("quoted", { words }) && (
                <span className="muted">{t("quoted", { words })}</span>
              )}
            </li>
          ))}
        </ol>
      </dd>
      {things("target")}
      {traits.length > 0 && (
        <>
          <dt>{t("requirement.flow")}</dt>
          <dd className="row wrap">
            {traits.map((trait) => (
              <Tag key={trait} tone="flow">
                {t(`requirement.trait.${trait}`)}
              </Tag>
            ))}
          </dd>
        </>
      )}
      {remarks.length > 0 && (
        <>
          <dt>{t("requirement.remarks")}</dt>
          <dd className="muted">{remarks.map((words) => t("quoted", { words })).join(" ")}</dd>
        </>
      )}
    </dl>
  );
}
