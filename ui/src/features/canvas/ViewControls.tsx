import { Panel, useReactFlow, useShallow, useViewportStore } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";

import styles from "./Canvas.module.css";
import { panTo, type Rectangle, seenIn, type Size, viewportFor, widenedFor } from "./flow";

/** Large enough to hit the buttons between the steps. */
const EDITING_ZOOM = 0.85;

interface Props {
  size: Size;
  /** Brought into view whenever it moves. */
  marked: Rectangle | undefined;
  /** A change to the diagram leaves the view where the user put it. */
  keepsView: boolean;
}

/** The zoom buttons. It also fits the view again whenever the diagram or its pane changes size. */
export function ViewControls({ size, marked, keepsView }: Props) {
  const { t } = useTranslation();
  const { getViewport, setViewport, zoomIn, zoomOut, viewportInitialized } = useReactFlow();
  const pane = useViewportStore(useShallow(({ width, height }) => ({ width, height })));
  const isReady = viewportInitialized && pane.width > 0;
  const fit = (least?: number) => void setViewport(viewportFor(size, pane, least));

  const fitted = useRef<{ pane: Size; width: number }>(null);
  const refit = useEffectEvent(() => {
    if (!keepsView) fit();
    else if (fitted.current?.pane !== pane) fit(EDITING_ZOOM);
    else if (size.width > fitted.current.width)
      void setViewport(widenedFor(size.width, pane, getViewport()));
    fitted.current = { pane, width: size.width };
  });
  useEffect(() => {
    if (isReady) refit();
  }, [isReady, pane, size.width, size.height]);

  const reveal = useEffectEvent(() => {
    if (!marked) return;
    const { x, y, zoom } = getViewport();
    const pan = panTo(marked, seenIn({ ...pane, transform: [x, y, zoom] }));
    if (pan.x || pan.y) void setViewport({ x: x - pan.x * zoom, y: y - pan.y * zoom, zoom });
  });
  useEffect(() => {
    if (isReady) reveal();
  }, [isReady, pane, size.width, marked?.x, marked?.y]);

  return (
    <Panel position="bottom-left" className={styles.controls}>
      <Button variant="quiet" aria-label={t("canvas.zoomOut")} onClick={() => void zoomOut()}>
        <Minus />
      </Button>
      <Button variant="quiet" aria-label={t("canvas.zoomIn")} onClick={() => void zoomIn()}>
        <Plus />
      </Button>
      <Button variant="quiet" aria-label={t("canvas.fit")} onClick={() => fit()}>
        <Maximize />
      </Button>
    </Panel>
  );
}
