/** Files that are dragged onto the window. Only the system knows their paths, so Tauri tells them. */

import { getCurrentWebview } from "@tauri-apps/api/webview";
import { useEffect, useEffectEvent, useState } from "react";

type Listener = (event: { type: string; paths?: string[] }) => void;

const listeners = new Set<Listener>();

export async function watchDrops() {
  await getCurrentWebview().onDragDropEvent(({ payload }) => {
    for (const listener of listeners) listener(payload);
  });
}

/** Whether files hover over the window. While `active`, those that are dropped go to `onDrop`. */
export function useDrop(active: boolean, onDrop: (paths: string[]) => void): boolean {
  const [hovering, setHovering] = useState(false);
  const hear = useEffectEvent<Listener>(({ type, paths }) => {
    setHovering(type === "enter" || type === "over");
    if (active && type === "drop" && paths?.length) onDrop(paths);
  });
  useEffect(() => {
    const listener: Listener = (event) => hear(event);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
  return active && hovering;
}
