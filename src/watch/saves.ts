import { once } from 'node:events';
import { existsSync, fstatSync, statSync } from 'node:fs';
import path from 'node:path';
import { watch } from 'chokidar';
import { attempt } from '../model/attempt.js';
import { mayBeSpecial } from '../model/special-files.js';
import { UserError } from '../model/user-error.js';
import { gitList } from '../project/git.js';
import { isWithin, omitted, projectPath } from '../project/paths.js';

/** An editor saves in several steps, and a formatter or a checkout writes many files. */
const QUIET_MS = 80;
const NO_SAVE = /(^|\/)(\.#[^/]*|#[^/]*#|4913|\.DS_Store)$|~$|\.(sw[a-p]|swx|tmp|log)$|___jb_\w+___$/;

/** Whether our own output is sent to this file. Each line would otherwise cancel the review that printed it. */
function isOwnOutput(absolute: string): boolean {
  const file = attempt(() => statSync(absolute));
  return [1, 2].map((fd) => mayBeSpecial(fstatSync(fd))).some(({ dev, ino }) => dev === file?.dev && ino === file.ino);
}

/** Calls `onSave` with the project paths of files that were written, added or removed. Resolves to a function that ends this. */
export async function watchSaves(
  root: string,
  omit: string[],
  onSave: (files: string[]) => void,
  onError: (error: UserError) => void,
): Promise<() => Promise<void>> {
  const listIgnored = async (): Promise<string[]> =>
    (await gitList(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])) ?? [];
  // An outer repository may ignore the whole project. Tests read env files, which git is told to ignore.
  const isIgnoredBy = (ignored: string[], file: string): boolean =>
    !/(^|\/)\.env[^/]*$/.test(file) && ignored.some((each) => each !== './' && isWithin(file, each.replace(/\/$/, '')));
  const ignoredAtStart = await listIgnored();
  const isOmitted = omitted(root, omit);
  const watcher = watch(root, {
    ignoreInitial: true,
    followSymlinks: false,
    ignored(absolute) {
      const file = projectPath(root, absolute);
      return file !== '' && (isOmitted(file) || NO_SAVE.test(file) || isIgnoredBy(ignoredAtStart, file));
    },
  });

  const saved = new Map<string, { isNew: boolean }>();
  let timer: NodeJS.Timeout | undefined;
  const report = async (): Promise<void> => {
    const files = [...saved];
    saved.clear();
    const ignored = files.some(([, { isNew }]) => isNew) ? await listIgnored() : [];
    const kept = files.flatMap(([file, { isNew }]) =>
      isIgnoredBy(ignored, file) || (isNew && !existsSync(path.join(root, file))) ? [] : file,
    );
    ignoredAtStart.push(...ignored.filter((each) => !ignoredAtStart.includes(each)));
    if (kept.length > 0) onSave(kept);
  };
  watcher.on('all', (event, absolute) => {
    const file = projectPath(root, absolute);
    if (event.endsWith('Dir') || isIgnoredBy(ignoredAtStart, file) || isOwnOutput(absolute)) return;
    saved.set(file, saved.get(file) ?? { isNew: event === 'add' });
    clearTimeout(timer);
    timer = setTimeout(report, QUIET_MS);
  });
  watcher.on('error', (error) =>
    onError(
      new UserError(
        `Some saves may go unseen (${(error as NodeJS.ErrnoException).code}).`,
        "Raise the system's limit of watched files, or have git ignore large folders.",
      ),
    ),
  );
  await once(watcher, 'ready').catch(() => {});
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
