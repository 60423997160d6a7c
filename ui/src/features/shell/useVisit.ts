import { useState } from "react";

/**
 * Which conversation a screen has open. A new one gets its id with its first message, and `key`
 * stays the same through that.
 */
export function useVisit(first: string | null) {
  const [visit, setVisit] = useState({ id: first, key: 0 });
  return {
    ...visit,
    open: (id: string | null) => {
      if (id !== visit.id) setVisit({ id, key: visit.key + 1 });
    },
    onCreated: (id: string) => setVisit((now) => (now === visit ? { ...now, id } : now)),
  };
}
