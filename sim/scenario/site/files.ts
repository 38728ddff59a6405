/** One file of a site's folder. */
export interface SiteFile {
  /** As messages name it. */
  readonly file: string;
  readonly lines: readonly string[];
}

export interface SiteFolder {
  /** The paths within it, with forward slashes. */
  readonly names: readonly string[];
  read(name: string): SiteFile;
}

/** For the texts that a saved scenario holds in place of a folder. */
export function folderOfTexts(texts: Readonly<Record<string, string>>): SiteFolder {
  return { names: Object.keys(texts), read: (name) => ({ file: name, lines: (texts[name] ?? '').split(/\r?\n/) }) };
}
