import ReactMarkdown, { type Components, type Options } from "react-markdown";
import cjkFriendly from "remark-cjk-friendly";
import gfm from "remark-gfm";

import styles from "./Markdown.module.css";

/** A single tilde is a range, as in "3~5 天". */
const PLUGINS: Options["remarkPlugins"] = [[gfm, { singleTilde: false }], cjkFriendly];

/**
 * A model wrote the text, so images aren't loaded and links can't be clicked. A link shows its
 * address.
 */
const INERT: Components = {
  img: ({ alt }) => alt,
  a: ({ href, children }) => (
    <>
      {children}
      {href?.startsWith("http") && href !== children && <span className="muted"> ({href})</span>}
    </>
  ),
};

/** HTML in the text is shown as the text that it is. */
export function Markdown({ text }: { text: string }) {
  return (
    <div className={styles.markdown}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={INERT}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
