import styles from "./Keys.module.css";

const IS_MAC = navigator.userAgent.includes("Mac");
const NAMES: Record<string, string> = IS_MAC
  ? { Mod: "⌘", Shift: "⇧", Alt: "⌥", Enter: "↩" }
  : { Mod: "Ctrl" };

/** Whether the key that `Mod` stands for is down: Command on a Mac, and Control elsewhere. */
export const holdsMod = (event: KeyboardEvent) => (IS_MAC ? event.metaKey : event.ctrlKey);

const namesOf = (keys: string) => keys.split("+").map((key) => NAMES[key] ?? key);

/** A combination such as `Mod+K`, as this computer's keyboard spells it. */
export const spell = (keys: string) => namesOf(keys).join(IS_MAC ? "" : "+");

/** The same, as `aria-keyshortcuts` wants it. */
export const announce = (keys: string) => keys.replace("Mod", IS_MAC ? "Meta" : "Control");

export function Keys({ keys }: { keys: string }) {
  return (
    <span className={styles.keys}>
      {namesOf(keys).map((name) => (
        <kbd key={name}>{name}</kbd>
      ))}
    </span>
  );
}
