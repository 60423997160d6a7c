import { Command } from "cmdk";
import { Search } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";

import styles from "./Menu.module.css";

const MARGIN = 12;
const TALLEST = 380;

interface Props {
  title: string;
  placeholder: string;
  /** The element that it opens from. Without one, it is large and centred. */
  anchor?: DOMRect;
  search: string;
  onSearch: (search: string) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A list to pick from, under a search box. The caller filters it. */
export function Menu({ title, placeholder, anchor, search, onSearch, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    shown?.querySelector("input")?.focus();
    // Closing returns the focus to where it was.
    return () => shown?.close();
  }, []);
  const position = anchor && {
    top: Math.max(MARGIN, Math.min(anchor.bottom + 4, innerHeight - TALLEST - MARGIN)),
    right: MARGIN,
    maxHeight: TALLEST,
  };
  return (
    <dialog
      ref={dialog}
      className={styles.menu}
      style={position}
      data-anchored={anchor !== undefined}
      aria-label={title}
      onCancel={onClose}
      onClick={({ target, currentTarget }) => {
        if (target === currentTarget) onClose();
      }}
    >
      <Command label={placeholder} shouldFilter={false} loop>
        <div className={styles.search}>
          <Search />
          <Command.Input placeholder={placeholder} value={search} onValueChange={onSearch} />
        </div>
        <Command.List label={title}>{children}</Command.List>
      </Command>
    </dialog>
  );
}

export function MenuNote({ children }: { children: ReactNode }) {
  return <div className={styles.note}>{children}</div>;
}
