/** Which rows and columns of a table are in sight. */

export const ROW_HEIGHT = 28;
/** Browsers limit an element's height, so a longer table is scrolled at a compressed scale. */
const MOST_PIXELS = 8_000_000;
const SPARE_ROWS = 3;
const PAGE = 50;

export const scrollHeightOf = (rowCount: number) => Math.min(rowCount * ROW_HEIGHT, MOST_PIXELS);

/** The row `index` lies `index * ROW_HEIGHT + shift` pixels from the top. */
export function rowsInSight(rowCount: number, scrollTop: number, height: number) {
  const room = scrollHeightOf(rowCount) - height;
  const top = room > 0 ? scrollTop * ((rowCount * ROW_HEIGHT - height) / room) : 0;
  const first = Math.floor(top / ROW_HEIGHT);
  return {
    from: Math.max(0, first - SPARE_ROWS),
    to: Math.min(rowCount, first + Math.ceil(height / ROW_HEIGHT) + SPARE_ROWS),
    shift: Math.round(scrollTop - top),
  };
}

/** The rows to fetch, so that scrolling on in either direction finds them there. */
export const pageStart = (row: number) => Math.max(0, (Math.floor(row / PAGE) - 1) * PAGE);
export const pageLength = (inSight: number) => (3 + Math.floor(inSight / PAGE)) * PAGE;

/**
 * The left edge of each column, and then the right edge of the last, estimated from the loaded
 * `rows`.
 */
export function columnEdges(rows: string[][]): number[] {
  const letters = (text = "") =>
    text.length + (text.match(/[^\p{Script=Latin} -~]/gu)?.length ?? 0);
  const edges = [0];
  let edge = 0;
  for (const place of rows[0]?.keys() ?? []) {
    const longest = Math.max(...rows.map((row) => letters(row[place])));
    edges.push((edge += Math.min(340, Math.max(96, 40 + 8 * longest))));
  }
  return edges;
}

export function columnsInSight(edges: number[], scrollLeft: number, width: number) {
  const at = (x: number) => edges.findLastIndex((edge) => edge <= x);
  return {
    left: Math.max(0, at(scrollLeft) - 1),
    right: Math.min(edges.length - 1, at(scrollLeft + width) + 2),
  };
}
