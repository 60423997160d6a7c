import { useEffect, useRef, useState } from "react";

/** Only in memory, since what is typed may hold a secret. */
const unsent = new Map<string, string>();

/**
 * A text box's draft, which survives unmounting. When `key` changes, the text moves to the new key.
 */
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
