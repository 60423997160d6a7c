const isAbsolute = (path: string) => /^([a-z]:)?[/\\]/i.test(path);

export const resolve = (folder: string, path: string) =>
  isAbsolute(path) ? path : `${folder}/${path}`;

/** `path` as seen from `folder`, if it is inside. */
export function shorten(folder: string, path: string): string {
  const rest = path.slice(folder.length);
  return path.startsWith(folder) && /^[/\\]./.test(rest) ? rest.slice(1) : path;
}
