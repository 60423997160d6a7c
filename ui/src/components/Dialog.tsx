import clsx from "clsx";
import { type ReactNode, useEffect, useId, useRef } from "react";

import styles from "./Dialog.module.css";

interface Props {
  title: string;
  wide?: boolean;
  /** No heading and no padding. Like a menu, it closes on a click outside. */
  bare?: boolean;
  className?: string;
  onClose: () => void;
  children: ReactNode;
}

/** Modal for as long as it is rendered. Afterwards the focus returns to where it was. */
export function Dialog({ title, wide = false, bare = false, className, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      className={clsx(styles.dialog, className)}
      data-bare={bare}
      data-wide={wide}
      aria-labelledby={titleId}
      onClose={onClose}
      onClick={({ target }) => {
        if (bare && target === dialog.current) onClose();
      }}
    >
      <div className={bare ? undefined : "stack"}>
        <h2 id={titleId} className={bare ? "visually-hidden" : undefined}>
          {title}
        </h2>
        {children}
      </div>
    </dialog>
  );
}

export function DialogActions({ children }: { children: ReactNode }) {
  return <div className={styles.actions}>{children}</div>;
}
