/** A workflow's name is a model's text, and must not lead out of the folder. */
export function fileNameFor(name: string, extension: string): string {
  const stem = name.replace(/[\s\p{Cc}/\\:*?"<>|]+/gu, " ").replace(/^[\s.]+|[\s.]+$/g, "");
  return `${stem || "workflow"}.${extension}`;
}
