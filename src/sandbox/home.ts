import path from 'node:path';
import type { Bounds } from './bounds.js';

const { join, sep } = path;

/** Folders of a home that many programs share, outermost first. What lies directly in one is an entry. */
export const HOME_SHELVES = [
  ...['', '.cache', '.config', '.local', '.local/share', '.local/state'],
  ...['Library', 'Library/Caches', 'Library/Application Support', 'AppData', 'AppData/Local', 'AppData/Roaming'],
];
/** Credentials, and npm's cache. Tests do without them. */
const KEPT_AWAY =
  /^(\.(ssh|gnupg|aws|azure|kube|docker|npm|npmrc|yarnrc|yarnrc\.yml|pypirc|pgpass|git-credentials|vault-token)|[._]netrc|\.config\/(gh|gcloud)|Library\/Keychains)$/;

/** A sandbox's home folder, and the one that has a file for each entry that was brought into it. */
export function homeFolders(scratch: string): { home: string; brought: string } {
  return { home: join(scratch, 'home'), brought: join(scratch, 'home-entries') };
}

export function movedShelves(): Record<string, string> {
  const { XDG_CACHE_HOME, XDG_CONFIG_HOME, XDG_DATA_HOME } = process.env;
  const shelves = { '.cache': XDG_CACHE_HOME, '.config': XDG_CONFIG_HOME, '.local/share': XDG_DATA_HOME };
  return Object.fromEntries(Object.entries(shelves).filter((each): each is [string, string] => Boolean(each[1])));
}

/** Where the user has what a sandbox has at this path from its home folder. */
export function usersPlace({ home, movedShelves }: Pick<Bounds, 'home' | 'movedShelves'>, file: string): string {
  const slashed = `${file.split(sep).join('/')}/`;
  const shelf = Object.keys(movedShelves).find((each) => slashed.startsWith(`${each}/`));
  return shelf ? join(movedShelves[shelf]!, file.slice(shelf.length)) : join(home, file);
}

/** The entry that holds a path from the home folder. Null for a shelf, and for what tests may not have. */
export function homeEntryOf(file: string): string | null {
  const names = file.split(sep);
  const entry = names.map((_, at) => names.slice(0, at + 1).join('/')).find((each) => !HOME_SHELVES.includes(each));
  return entry === undefined || KEPT_AWAY.test(entry) ? null : entry;
}
