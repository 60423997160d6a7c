import { Fragment } from "react";
import { useTranslation } from "react-i18next";

import type { Action, SkeletonBlock, FigureKind } from "@/api";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { useHighlight } from "@/features/canvas/spotlight";

import { branchId } from "../quotes";
import { allBlocks } from "../stages";
import styles from "./cards.module.css";

interface Props {
  blocks: SkeletonBlock[];
  actions: Action[];
}

export function SkeletonBody({ blocks, actions, brief }: Props & { brief: boolean }) {
  const { t } = useTranslation();
  const count = (...kinds: SkeletonBlock["kind"][]) =>
    allBlocks(blocks).filter(({ kind }) => kinds.includes(kind)).length;
  const flow = Object.entries({
    loops: count("for_each", "while"),
    conditions: count("if"),
    parallels: count("parallel"),
    tries: count("try"),
  }) as ["loops" | "conditions" | "parallels" | "tries", number][];
  const parts = flow.flatMap(([kind, count]) => (count ? t(`skeleton.${kind}`, { count }) : []));
  return (
    <>
      <p className="muted">
        {t("skeleton.steps", { count: count("slot") })} ·{" "}
        {parts.join(" · ") || t("skeleton.straight")}
      </p>
      {!brief && <Blocks blocks={blocks} actions={actions} />}
    </>
  );
}

function Blocks({ blocks, actions }: Props) {
  return (
    <ol className={styles.blocks}>
      {blocks.map((block) => (
        <li key={block.id}>
          <Parts block={block} actions={actions} />
        </li>
      ))}
    </ol>
  );
}

/** A block's heading, and one more for each further branch. */
function Parts({ block, actions }: { block: SkeletonBlock; actions: Action[] }) {
  const { t } = useTranslation();
  const spot = useHighlight();
  const part = (
    kind: FigureKind,
    title: string | undefined,
    words = "",
    inside: SkeletonBlock[] = [],
    step = block.id,
  ) => (
    <>
      <div className="row" {...spot(step)}>
        <FigureIcon figure={{ kind, node: null }} />
        <p>
          <strong>{title}</strong>{" "}
          {words && <span className="muted">{t("quoted", { words })}</span>}
        </p>
      </div>
      {inside.length > 0 && <Blocks blocks={inside} actions={actions} />}
    </>
  );
  switch (block.kind) {
    case "slot":
      return part("slot", actions.find(({ id }) => id === block.id)?.name);
    case "for_each":
      return part("for_each", t("skeleton.forEach"), block.words, block.body);
    case "while":
      return part("while", t("skeleton.while"), block.words, block.body);
    case "if":
      return (
        <>
          {part("if", t("skeleton.if"), block.words, block.then)}
          {block.else_if?.map(({ words, then }, place) => (
            <Fragment key={place}>
              {part("branch", t("skeleton.elseIf"), words, then, branchId(block.id, place + 1))}
            </Fragment>
          ))}
          {block.otherwise.length > 0 &&
            part(
              "branch",
              t("skeleton.otherwise"),
              "",
              block.otherwise,
              branchId(block.id, 1 + (block.else_if?.length ?? 0)),
            )}
        </>
      );
    case "parallel":
      return (
        <>
          {part("parallel", t("skeleton.parallel"), block.words)}
          {block.lanes.map((lane, place) => (
            <Blocks key={place} blocks={lane} actions={actions} />
          ))}
        </>
      );
    case "try":
      return (
        <>
          {part("try", t("skeleton.try"), block.words, block.body)}
          {block.catch.length > 0 &&
            part("branch", t("skeleton.catch"), "", block.catch, branchId(block.id, 1))}
        </>
      );
  }
}
