/**
 * Files that are dragged onto the window. The page can't see their paths, so Tauri reports them.
 */

import { getCurrentWebview } from "@tauri-apps/api/webview";
import { useEffect, useEffectEvent, useId, useState } from "react";

/** `zone` is the drop zone under the pointer, if any. */
type Listener = (event: { type: string; paths?: string[] }, zone: string | undefined) => void;

const listeners = new Set<Listener>();

export async function watchDrops() {
  await getCurrentWebview().onDragDropEvent(({ payload }) => {
    const zone = "position" in payload ? zoneAt(payload.position) : undefined;
    for (const listener of listeners) listener(payload, zone);
  });
}

function zoneAt({ x, y }: { x: number; y: number }) {
  // Only Windows reports the position in physical pixels.
  const scale = navigator.userAgent.includes("Windows") ? devicePixelRatio : 1;
  const element = document.elementFromPoint(x / scale, y / scale);
  return element?.closest<HTMLElement>("dialog, [data-drop-zone]")?.dataset.dropZone;
}

/**
 * Whether files hover over the window, outside every drop zone or else in the given one. While
 * `active`, those that are dropped there go to `onDrop`.
 */
export function useDrop(active: boolean, onDrop: (paths: string[]) => void, own?: string): boolean {
  const [hovering, setHovering] = useState(false);
  const hear = useEffectEvent<Listener>(({ type, paths }, zone) => {
    setHovering(zone === own && (type === "enter" || type === "over"));
    if (active && zone === own && type === "drop" && paths?.length) onDrop(paths);
  });
  useEffect(() => {
    const listener: Listener = (event, zone) => hear(event, zone);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
  return active && hovering;
}

/** As `useDrop`, for the element that `zone` is spread onto. */
export function useDropZone(active: boolean, onDrop: (paths: string[]) => void) {
  const id = useId();
  return { hovering: useDrop(active, onDrop, id), zone: { "data-drop-zone": id } };
}
