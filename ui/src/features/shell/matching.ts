import { matches, plain } from "@/components/matches";

interface Findable {
  title: string;
  /** Also searched, but not shown. */
  keywords?: string;
}

/** How well an entry answers `query`. Every word has to be there; 0 if one is not. */
function relevance({ title, keywords = "" }: Findable, query: string): number {
  if (plain(title).startsWith(plain(query).trim())) return 3;
  if (matches(query, title)) return 2;
  return matches(query, title, keywords) ? 1 : 0;
}

/** The groups that have a match, each with at most `most` entries, and the best match first. */
export function search<G extends { entries: Findable[] }>(
  groups: G[],
  query: string,
  most: number,
): G[] {
  const score = (entry?: Findable) => (entry ? relevance(entry, query) : 0);
  return groups
    .map((group) => {
      const found = group.entries.filter(score).toSorted((a, b) => score(b) - score(a));
      return { ...group, entries: found.slice(0, most) };
    })
    .filter(({ entries }) => entries.length > 0)
    .toSorted((a, b) => score(b.entries[0]) - score(a.entries[0]));
}
