import { Ellipsis, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";

import { Button } from "@/components/Button";

import styles from "./Menu.module.css";

export interface MenuItem {
  icon: LucideIcon;
  name: string;
  isDangerous?: boolean;
  onChoose: () => void;
}

/** A button that opens a list of actions. */
export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  const [isOpen, setOpen] = useState(false);
  const whole = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!isOpen) return;
    list.current?.scrollIntoView({ block: "nearest" });
    list.current?.querySelector("button")?.focus();
    const closeOutside = ({ target }: PointerEvent) => {
      if (!whole.current?.contains(target as Node)) setOpen(false);
    };
    document.addEventListener("pointerdown", closeOutside, true);
    return () => document.removeEventListener("pointerdown", closeOutside, true);
  }, [isOpen]);

  function close() {
    setOpen(false);
    opener.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    const buttons = [...(list.current?.querySelectorAll("button") ?? [])];
    const place = buttons.findIndex((button) => button === document.activeElement);
    const places = new Map([
      ["ArrowDown", (place + 1) % buttons.length],
      ["ArrowUp", place - 1],
      ["Home", 0],
      ["End", -1],
    ]);
    const target = places.get(event.key);
    if (target !== undefined) {
      event.preventDefault();
      buttons.at(target)?.focus();
    }
    if (event.key === "Escape" || event.key === "Tab") close();
  }

  return (
    <div ref={whole} className={styles.menu}>
      <Button
        ref={opener}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Ellipsis />
      </Button>
      {isOpen && (
        <div ref={list} role="menu" aria-label={label} onKeyDown={onKeyDown}>
          {items.map(({ icon: Icon, name, isDangerous = false, onChoose }) => (
            <button
              key={name}
              type="button"
              role="menuitem"
              tabIndex={-1}
              data-dangerous={isDangerous}
              onPointerMove={({ currentTarget }) => currentTarget.focus()}
              onClick={() => {
                close();
                onChoose();
              }}
            >
              <Icon />
              {name}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
