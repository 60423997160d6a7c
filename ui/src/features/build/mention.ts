import { shorten } from "@/features/run/paths";

/** Adds paths to a message, in quotes, so that a name with spaces is read as one. */
export function mention(message: string, paths: string[], folder: string): string {
  const quoted = paths
    .map((path) => shorten(folder, path))
    .map((path) => (path.includes('"') ? `“${path}”` : `"${path}"`));
  return [message.trimEnd(), ...quoted, ""].join(" ").trimStart();
}
