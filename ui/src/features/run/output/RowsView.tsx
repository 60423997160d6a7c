import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { memo, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { call, type RunId, type Shown } from "@/api";
import { ErrorMessage } from "@/components/ErrorMessage";

import styles from "./Output.module.css";
import {
  columnEdges,
  columnsInSight,
  pageLength,
  pageStart,
  ROW_HEIGHT,
  rowsInSight,
  scrollHeightOf,
} from "./rows";
import { STORED_ITEMS } from "./stored";

/** Identifies a step's outputs, or without a step those of the whole run. */
export interface OutputOwner {
  run: RunId;
  step: string | null;
}

type Rows = Extract<Shown, { kind: "rows" }>;

/** A table of any length and width. It draws what is in sight, and holds one page of rows. */
export function RowsView({ rows, owner, name }: { rows: Rows; owner: OutputOwner; name: string }) {
  const { t } = useTranslation();
  const { columns, first_rows: firstRows, at } = rows;
  const count = at ? rows.row_count : firstRows.length;
  const edges = useMemo(
    () => columnEdges(columns ? [columns, ...firstRows] : firstRows),
    [columns, firstRows],
  );
  const heading = columns ? ROW_HEIGHT : 0;
  const { scroller, sight } = useSight(count, edges, heading);
  const page = usePage(owner, count > firstRows.length ? at : null, sight);

  const gutter = 24 + 8 * String(count).length;
  const across = { edges, left: sight.left, right: sight.right, gutter };
  const mayBeCut = !at && !columns && rows.row_count === STORED_ITEMS;
  const all = t(columns ? "output.rows" : mayBeCut ? "output.atLeast" : "output.items", {
    count: rows.row_count,
  });
  return (
    <>
      <div
        ref={scroller}
        className={styles.rows}
        role="table"
        aria-label={name}
        aria-rowcount={count + (columns ? 1 : 0)}
        tabIndex={0}
      >
        <div
          style={{
            minWidth: gutter + (edges.at(-1) ?? 0),
            height: heading + scrollHeightOf(count),
          }}
        >
          {columns && <Row {...across} cells={columns} />}
          {Array.from({ length: sight.to - sight.from }, (_, place) => {
            const index = sight.from + place;
            return (
              <Row
                key={index}
                {...across}
                number={index + 1}
                top={heading + index * ROW_HEIGHT + sight.shift}
                cells={firstRows[index] ?? page.data?.rows[index - page.data.from]}
              />
            );
          })}
        </div>
      </div>
      <ErrorMessage error={page.error} />
      <p className="muted small">
        {count < rows.row_count ? t("output.firstOf", { shown: count, all }) : all}
      </p>
    </>
  );
}

function useSight(count: number, edges: number[], heading: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [sight, setSight] = useState({ from: 0, to: 0, shift: 0, left: 0, right: 0 });
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const look = () => {
      const next = {
        ...rowsInSight(count, box.scrollTop, box.clientHeight - heading),
        ...columnsInSight(edges, box.scrollLeft, box.clientWidth),
      };
      setSight((now) => (JSON.stringify(now) === JSON.stringify(next) ? now : next));
    };
    const observer = new ResizeObserver(look);
    observer.observe(box);
    box.addEventListener("scroll", look, { passive: true });
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", look);
    };
  }, [count, edges, heading]);
  return { scroller, sight };
}

/** One page is asked for at a time, so dragging the scroll bar skips those in between. */
function usePage(owner: OutputOwner, at: number[] | null, sight: { from: number; to: number }) {
  const count = pageLength(sight.to - sight.from);
  const [from, setFrom] = useState(0);
  const page = useQuery({
    queryKey: ["output_rows", owner, at, from, count],
    queryFn: at
      ? async () => ({
          from,
          rows: await call("output_rows", { ...owner, at, from, count }),
        })
      : skipToken,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  });
  if (!page.isFetching && from !== pageStart(sight.from)) setFrom(pageStart(sight.from));
  return page;
}

interface RowProps {
  /** Nothing while they are being fetched. */
  cells: string[] | undefined;
  edges: number[];
  left: number;
  right: number;
  gutter: number;
  /** The header row has no number. */
  number?: number;
  top?: number;
}

const Row = memo(function Row({ cells, edges, left, right, gutter, number, top }: RowProps) {
  const isHeading = number === undefined;
  const edge = (column: number) => edges[column] ?? 0;
  return (
    <div role="row" aria-rowindex={(number ?? 0) + 1} data-heading={isHeading} style={{ top }}>
      <span aria-hidden style={{ width: gutter, marginRight: edge(left) }}>
        {number}
      </span>
      {cells?.slice(left, right).map((text, place) => (
        <span
          key={left + place}
          role={isHeading ? "columnheader" : "cell"}
          title={text}
          style={{ width: edge(left + place + 1) - edge(left + place) }}
        >
          {text}
        </span>
      ))}
    </div>
  );
});
