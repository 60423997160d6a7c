import {
  Bell,
  Box,
  Braces,
  Calculator,
  Calendar,
  ChartColumn,
  CircleDashed,
  Code,
  CodeXml,
  Columns2,
  CornerDownRight,
  Crop,
  Database,
  Download,
  File,
  FileArchive,
  FileText,
  FileType,
  Flag,
  FolderInput,
  Funnel,
  Globe,
  Image,
  LifeBuoy,
  List,
  ListTree,
  type LucideIcon,
  Mail,
  MessageSquare,
  Minimize2,
  Monitor,
  Play,
  Plug,
  QrCode,
  RefreshCw,
  Repeat,
  RotateCw,
  Rss,
  Scaling,
  Sparkles,
  Split,
  Table2,
  Terminal,
  Timer,
  Trash2,
  Type,
  Workflow,
} from "lucide-react";
import { createElement } from "react";

import type { Figure } from "@/api";

import styles from "./FigureIcon.module.css";

const BY_KIND: Record<Figure["kind"], LucideIcon> = {
  start: Play,
  end: Flag,
  step: Box,
  slot: CircleDashed,
  for_each: Repeat,
  while: RefreshCw,
  if: Split,
  parallel: Columns2,
  try: LifeBuoy,
  branch: CornerDownRight,
};

/** Icons by a node's family, such as `image` in `image.crop`. */
const BY_FAMILY = new Map<string, LucideIcon>([
  ["ai", Sparkles],
  ["chart", ChartColumn],
  ["chat", MessageSquare],
  ["code", Code],
  ["date", Calendar],
  ["feed", Rss],
  ["file", File],
  ["html", CodeXml],
  ["http", Globe],
  ["image", Image],
  ["json", Braces],
  ["list", List],
  ["mail", Mail],
  ["mailbox", Mail],
  ["mcp", Plug],
  ["number", Calculator],
  ["pdf", FileText],
  ["qr", QrCode],
  ["sqlite", Database],
  ["system", Monitor],
  ["table", Table2],
  ["text", Type],
  ["word", FileType],
  ["workbook", Table2],
  ["workflow", Workflow],
  ["xml", CodeXml],
  ["yaml", ListTree],
  ["zip", FileArchive],
]);

/** Icons by a node's verb, such as `crop`. These take precedence. */
const BY_VERB = new Map<string, LucideIcon>([
  ["command", Terminal],
  ["compress", Minimize2],
  ["crop", Crop],
  ["filter", Funnel],
  ["list", List],
  ["move", FolderInput],
  ["notify", Bell],
  ["resize", Scaling],
  ["rotate", RotateCw],
  ["save", Download],
  ["trash", Trash2],
  ["wait", Timer],
]);

export function KindIcon({ kind }: Pick<Figure, "kind">) {
  return createElement(BY_KIND[kind]);
}

export function FigureIcon({ figure }: { figure: Pick<Figure, "kind" | "node"> }) {
  const [family = "", verb = ""] = figure.node?.split(".") ?? [];
  const icon = BY_VERB.get(verb) ?? BY_FAMILY.get(family) ?? BY_KIND[figure.kind];
  return (
    <span className={styles.tile} data-kind={figure.kind} data-family={family}>
      {createElement(icon)}
    </span>
  );
}
