import "@xyflow/react/base.css";

import {
  Background,
  type OnNodeDrag,
  ReactFlow,
  ReactFlowProvider,
  useShallow,
  useViewportStore,
} from "@xyflow/react";
import { type KeyboardEvent, type ReactNode, useMemo, useRef } from "react";
import { useTranslation } from "react-i18next";

import type { Diagram } from "@/api";
import { useLabel } from "@/i18n";

import { CardBox, ContainerBox, type Marks, MarksContext } from "./boxes";
import styles from "./Canvas.module.css";
import {
  type FigureNode,
  overlap,
  seenIn,
  sizeOf,
  type StepStates,
  tilesAround,
  toNodes,
} from "./flow";
import { Minimap } from "./Minimap";
import { ViewControls } from "./ViewControls";

const NODE_TYPES = { card: CardBox, container: ContainerBox };
/** In a longer diagram boxes also come and go by panning, which must not look like a change. */
const MOST_ANIMATED = 16;

interface Props {
  diagram: Diagram;
  /** Each step's state in a run, shown on its box. */
  states?: StepStates;

  /** The id of the box that is marked, and kept in view. */
  selected?: string | null;
  /** By a click or the arrow keys. A click on the background selects nothing. */
  onSelect?: (id: string | null) => void;
  onHover?: (id: string | null) => void;
  editing?: {
    /** What is wrong with a step, in the window's language. */
    problems: ReadonlyMap<string, string>;
    dragged: string | undefined;
    onDrag: OnNodeDrag<FigureNode>;
    onDrop: OnNodeDrag<FigureNode>;
  };
  /** Drawn inside React Flow. */
  children?: ReactNode;
}

export function Canvas(props: Props) {
  return (
    <ReactFlowProvider>
      <Sheet {...props} />
    </ReactFlowProvider>
  );
}

/** A canvas inside a `ReactFlowProvider`. It draws only the boxes in and near the view. */
export function Sheet(props: Props) {
  const { diagram, states, selected = null, onSelect, onHover, editing, children } = props;

  const { t } = useTranslation();
  const label = useLabel();
  const paneRef = useRef<HTMLDivElement>(null);
  const isEditing = editing !== undefined;

  const size = useMemo(() => sizeOf(diagram), [diagram]);
  const all = useMemo(() => toNodes(diagram, isEditing), [diagram, isEditing]);
  const near = useViewportStore(useShallow((view) => tilesAround(seenIn(view))));
  const { problems, dragged } = editing ?? {};
  const nodes = useMemo(
    () => all.filter(({ id, data }) => id === dragged || overlap(data.area, near)),
    [all, near, dragged],
  );
  const marks = useMemo<Marks>(
    () => ({ states, selected, problems, dragged }),
    [states, selected, problems, dragged],
  );
  const current = all.find(({ id }) => id === selected);

  function onKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const place = current ? all.indexOf(current) : -1;
    const targets = new Map([
      ["ArrowDown", place + 1],
      ["ArrowUp", Math.max(0, place - 1)],
      ["Home", 0],
      ["End", all.length - 1],
    ]);
    const target = all[targets.get(event.key) ?? -1];
    if (!target) return;
    event.preventDefault();
    onSelect?.(target.id);
  }

  function choose(id: string | null) {
    paneRef.current?.focus({ preventScroll: true });
    onSelect?.(id);
  }

  return (
    <div
      ref={paneRef}
      className={styles.canvas}
      role="figure"
      aria-label={t("canvas.title")}
      data-animated={all.length <= MOST_ANIMATED}
      data-selectable={onSelect !== undefined}
      tabIndex={onSelect && 0}
      onKeyDown={onSelect && onKeyDown}
    >
      <MarksContext value={marks}>
        <ReactFlow
          nodes={nodes}
          nodeTypes={NODE_TYPES}
          nodesConnectable={false}
          nodesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          selectionKeyCode={null}
          panActivationKeyCode={null}
          zoomOnDoubleClick={false}
          nodeDragThreshold={5}
          minZoom={0.2}
          maxZoom={1.5}
          panOnScroll
          onNodeClick={(_, { id }) => choose(id)}
          onPaneClick={() => choose(null)}
          onNodeMouseEnter={(_, { id }) => onHover?.(id)}
          onNodeMouseLeave={() => onHover?.(null)}
          onNodeDrag={editing?.onDrag}
          onNodeDragStop={editing?.onDrop}
        >
          <Background gap={20} size={1.5} />
          <ViewControls size={size} marked={current?.data.area} keepsView={isEditing} />
          <Minimap nodes={all} size={size} problems={problems} always={isEditing} />
          {children}
        </ReactFlow>
      </MarksContext>
      <p className="visually-hidden" aria-live="polite">
        {current && [label(current.data.figure.title), problems?.get(current.id)].join(" ")}
      </p>
    </div>
  );
}
