import type { Activity, SpanKind } from "@/generated";

export interface Span {
  id: string;
  kind: SpanKind;
  name: string;
  /** The model's answer so far. */
  text: string;
}

/** The spans that are open after `activity`. */
export function advance(spans: Span[], activity: Activity): Span[] {
  const { span: id } = activity;
  const write = (text: (before: string) => string) =>
    spans.map((span) => (span.id === id ? { ...span, text: text(span.text) } : span));
  switch (activity.type) {
    case "started":
      return [...spans, { id, kind: activity.kind, name: activity.name, text: "" }];
    case "wrote":
      return write((before) => before + activity.text);
    case "restarted":
      return write(() => "");
    case "completed":
      return spans.filter((span) => span.id !== id);
  }
}
