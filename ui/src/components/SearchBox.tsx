import { Search } from "lucide-react";

import { Input } from "./controls";
import styles from "./SearchBox.module.css";

interface Props {
  label: string;
  words: string;
  onChange: (words: string) => void;
}

export function SearchBox({ label, words, onChange }: Props) {
  return (
    <div className={styles.search} role="search">
      <Search />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        value={words}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  );
}
