import { Panel, useReactFlow, useShallow, useViewportStore } from "@xyflow/react";
import { memo, type PointerEvent, useMemo } from "react";

import styles from "./Canvas.module.css";
import { type FigureNode, type Rectangle, seenIn, type Size } from "./flow";

const MAP: Size = { width: 84, height: 120 };
/** A long diagram would be a hairline if it kept its proportions. */
const NARROWEST = 28;
const LARGEST_SCALE = 0.16;

interface Props {
  nodes: FigureNode[];
  size: Size;
  problems: ReadonlyMap<string, string> | undefined;
  /** Also when the whole diagram is in view. */
  always: boolean;
}

const outline = (areas: Rectangle[]) =>
  areas.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}H${x}z`).join("");

function projection({ width, height }: Size) {
  const y = Math.min(MAP.width / width, MAP.height / height, LARGEST_SCALE);
  const x = Math.max(y, NARROWEST / width);
  const top = Math.min((MAP.height - height * y) / 2, 4);
  return {
    toMap: (area: Rectangle): Rectangle => ({
      x: MAP.width / 2 + area.x * x,
      y: top + area.y * y,
      width: area.width * x,
      height: area.height * y,
    }),
    fromMap: (left: number, down: number) =>
      [(left - MAP.width / 2) / x, (down - top) / y] as const,
  };
}

/**
 * The whole diagram, with a frame around what is in view. React Flow's own minimap knows only the
 * boxes that are drawn, and goes over them all in each frame; here only the frame moves.
 */
export const Minimap = memo(function Minimap({ nodes, size, problems, always }: Props) {
  const { getZoom, setCenter } = useReactFlow();
  const isWhole = useViewportStore((view) => {
    const { width, height } = seenIn(view);
    return width >= size.width && height >= size.height;
  });
  const { toMap, fromMap } = useMemo(() => projection(size), [size]);
  if (nodes.length === 0 || (isWhole && !always)) return null;

  const areas = (belongs: (node: FigureNode) => boolean) =>
    nodes.filter(belongs).map(({ data }) => toMap(data.area));
  const blocks = areas(({ type }) => type === "container");
  const cards = areas(({ type }) => type === "card");
  const flawed = areas(({ id }) => problems?.has(id) === true);

  function look(event: PointerEvent<HTMLElement>) {
    if (event.buttons !== 1) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    void setCenter(...fromMap(event.clientX - left, event.clientY - top), { zoom: getZoom() });
  }

  return (
    <Panel position="top-right" className={styles.minimap} aria-hidden>
      <div style={MAP} onPointerDown={look} onPointerMove={look}>
        <svg {...MAP}>
          <path data-part="blocks" d={outline(blocks)} />
          <path data-part="cards" d={outline(cards)} />
          <path data-part="problems" d={outline(flawed)} />
        </svg>
        <Frame toMap={toMap} />
      </div>
    </Panel>
  );
});

function Frame({ toMap }: { toMap: (area: Rectangle) => Rectangle }) {
  const style = useViewportStore(
    useShallow((view) => {
      const { x, y, width, height } = toMap(seenIn(view));
      const within = (at: number, most: number) => Math.round(Math.min(Math.max(at, 0), most));
      const [left, top] = [within(x, MAP.width), within(y, MAP.height)];
      const [right, bottom] = [within(x + width, MAP.width), within(y + height, MAP.height)];
      return { left, top, width: right - left, height: bottom - top };
    }),
  );
  return <span className={styles.frame} style={style} />;
}
