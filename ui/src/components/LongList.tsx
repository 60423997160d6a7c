import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ReactNode, useRef } from "react";

import styles from "./LongList.module.css";

interface Props<T> {
  label: string;
  items: T[];
  /** In pixels, the same for every row. */
  rowHeight: number;
  /** Sets the list's maximum height. */
  className?: string;
  /** `moving` is true during a scroll, when a row shouldn't fetch anything. */
  children: (item: T, moving: boolean) => ReactNode;
}

/** A scrolling list that draws only the rows in sight. */
export function LongList<T>({ label, items, rowHeight, className, children }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is memoized
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 3,
  });
  return (
    <div
      ref={scroller}
      className={clsx(styles.scroller, className)}
      role="group"
      aria-label={label}
      tabIndex={0}
    >
      <ul style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            aria-setsize={items.length}
            aria-posinset={index + 1}
            style={{ top: start, height: rowHeight }}
          >
            {children(items[index] as T, list.isScrolling)}
          </li>
        ))}
      </ul>
    </div>
  );
}
