import { useEffect, useRef, useState } from "react";

/** Only in memory, since what is typed may hold a secret. */
const unsent = new Map<string, string>();

/** The text of a box, which is there again when the box is. A new `key` takes the text along. */
export function useUnsent(key: string) {
  const [text, setText] = useState(unsent.get(key) ?? "");
  const keptAs = useRef(key);
  useEffect(() => {
    unsent.delete(keptAs.current);
    keptAs.current = key;
    if (text !== "") unsent.set(key, text);
  }, [key, text]);
  return [text, setText] as const;
}
