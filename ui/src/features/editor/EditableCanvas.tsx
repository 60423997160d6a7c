import {
  type OnNodeDrag,
  ReactFlowProvider,
  useReactFlow,
  useShallow,
  useViewportStore,
  ViewportPortal,
  type XYPosition,
} from "@xyflow/react";
import clsx from "clsx";
import { Plus } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import type { DraftGap, DraftPlace, Figure } from "@/api";
import { Sheet } from "@/features/canvas/Canvas";
import { FigureIcon } from "@/features/canvas/FigureIcon";
import { type FigureNode, overlap, seenIn, sizeOf, tilesAround } from "@/features/canvas/flow";
import { useLabel, useLanguage } from "@/i18n";

import { useEditing } from "./context";
import styles from "./Editor.module.css";

/** A step that is dropped further than this from every gap stays where it was. */
const REACH = 180;
const POINT = { width: 0, height: 0 };

interface Props {
  onAdd: (place: DraftPlace) => void;
}

interface Drag extends XYPosition {
  figure: Figure;
  target: DraftGap | undefined;
}

export function EditableCanvas(props: Props) {
  return (
    <ReactFlowProvider>
      <EditableSheet {...props} />
    </ReactFlowProvider>
  );
}

function EditableSheet({ onAdd }: Props) {
  const { store, view, selected } = useEditing();
  const language = useLanguage();
  const { screenToFlowPosition } = useReactFlow();
  const [drag, setDrag] = useState<Drag>();

  const gaps = useMemo(() => {
    const middle = sizeOf(view.diagram).width / 2;
    return view.gaps.map((gap) => ({ ...gap, x: gap.x - middle }));
  }, [view]);
  const problems = useMemo(
    () => new Map(view.problems.toReversed().map(({ step, text }) => [step, text[language]])),
    [view, language],
  );

  function follow(event: MouseEvent | TouchEvent, { data: { figure, area } }: FigureNode): Drag {
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    const at = screenToFlowPosition({ x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 });
    const distance = ({ x, y }: XYPosition) => Math.hypot((x - at.x) / 2, y - at.y);
    const [target] = gaps
      .filter((gap) => distance(gap) < REACH && !overlap(area, { ...gap, ...POINT }))
      .sort((a, b) => distance(a) - distance(b));
    return { ...at, figure, target };
  }

  const onDrop: OnNodeDrag<FigureNode> = (event, node) => {
    const { target } = follow(event, node);
    setDrag(undefined);
    if (target) store.edit({ kind: "move", step: node.id, to: target.place });
  };

  return (
    <Sheet
      diagram={view.diagram}
      selected={selected}
      onSelect={store.select}
      editing={{
        problems,
        dragged: drag?.figure.id,
        onDrag: (event, node) => setDrag(follow(event, node)),
        onDrop,
      }}
    >
      <ViewportPortal>
        <Gaps gaps={gaps} target={drag?.target} onAdd={onAdd} />
        {drag && <Ghost {...drag} />}
      </ViewportPortal>
    </Sheet>
  );
}

/**
 * The buttons that add a step between two others. The keyboard adds after the selected step
 * instead.
 */
function Gaps({ gaps, target, onAdd }: Props & { gaps: DraftGap[]; target?: DraftGap }) {
  const { t } = useTranslation();
  const label = useLabel();
  const near = useViewportStore(useShallow((view) => tilesAround(seenIn(view))));
  return gaps
    .filter((gap) => overlap(near, { ...gap, ...POINT }))
    .map((gap) => {
      const { place, x, y, anchor, is_alone } = gap;
      const where = place.index === 0 && place.block !== null ? "in" : "after";
      const name = t(`editor.addAt.${where}`, { title: label(anchor) });
      return (
        <button
          key={[place.block, place.body, place.index].join(" ")}
          type="button"
          className={clsx(styles.gap, "nopan")}
          style={{ left: x, top: y }}
          tabIndex={-1}
          title={name}
          aria-label={name}
          data-alone={is_alone}
          data-target={gap === target}
          onClick={() => onAdd(place)}
        >
          <Plus />
          {is_alone && t("editor.add")}
        </button>
      );
    });
}

function Ghost({ figure, x, y }: Drag) {
  const label = useLabel();
  return (
    <div className={styles.ghost} style={{ left: x, top: y }}>
      <FigureIcon figure={figure} />
      {label(figure.title)}
    </div>
  );
}
