import type { Overlay } from '../model/project.js';
import type { Changes } from '../project/copy/tracked-tree.js';

/** The untouched files, the instrumented ones and the latest. */
const MOST_KEPT = 3;

/** The builds of a copy in their order, so that a return to the untouched or the instrumented code needs no new one. */
export interface KeptBuilds {
  /** Puts back what was built from this overlay. False when that is not kept. */
  returnTo(overlay: Overlay): boolean;
  /** The overlay that was built last. An incremental build has to find the files as it left them. */
  last(): Overlay | undefined;
  /** Notes a build that followed the last. That of a mutant is kept only until the next. */
  add(overlay: Overlay, changes: Changes, isMutated: boolean): void;
  clear(): void;
}

export function keepBuilds(apply: (changes: Changes, side: 'before' | 'after') => void): KeptBuilds {
  let builds: { overlay: Overlay; changes: Changes; isMutated: boolean }[] = [];
  let at = -1;
  return {
    returnTo(overlay) {
      const wanted = builds.findLastIndex((build) => build.overlay === overlay);
      if (wanted < 0) return false;
      while (at > wanted) apply(builds[at--]!.changes, 'before');
      while (at < wanted) apply(builds[++at]!.changes, 'after');
      return true;
    },
    last: () => builds.at(-1)?.overlay,
    add(overlay, own, isMutated) {
      const changes = new Map(builds.at(-1)?.isMutated || builds.length === MOST_KEPT ? builds.pop()!.changes : []);
      for (const [file, change] of own) changes.set(file, { ...(changes.get(file) ?? change), after: change.after });
      at = builds.push({ overlay, changes, isMutated }) - 1;
      // A large file is set aside under its name, where the next build's takes its place.
      if ([...own.values()].some(({ after }) => after?.kind === 'copy')) this.clear();
    },
    clear: () => void ([builds, at] = [[], -1]),
  };
}
