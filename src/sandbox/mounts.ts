import fs from 'node:fs';
import path from 'node:path';
import { shellWord } from '../model/shell.js';
import { mayBeSpecial } from '../model/special-files.js';
import { guardFiles, type Bounds } from './bounds.js';
import { holds, realPath } from './real-path.js';

/** Programs have no business writing here, so read-only will do. */
const SYSTEM = /^\/(bin|boot|dev|etc|lib\w*|lost\+found|nix|proc|run|sbin|snap|sys|usr)(\/|$)/;
/** These work only while they are writable, and hold no files. */
const LEFT_WRITABLE = /^\/(proc|dev\/pts|dev\/mqueue)(\/|$)/;
const MOST_VIEWS = 24;
const STRAY_WRITES_LIMIT = '512m';

/** Shell scripts for a mount namespace, and the folders whose stray writes can be seen. */
export interface MountPlan {
  /** Makes every file outside the bounds read-only or copy-on-write. */
  seal: string;
  unseal: string;
  /** `changes` holds what was written to `folder`, inside the namespace. */
  views: { folder: string; changes: string }[];
  /** What stays as it is. */
  real: string[];
}

interface Cover {
  place: string;
  /** A `view` is copy-on-write. A `real` place stays as it is, under the views around it. */
  kind: 'view' | 'real';
}

export function planMounts(bounds: Bounds): MountPlan {
  const mounts = readMounts();
  const workshop = guardFiles(bounds.scratch).mounts;
  const covers = planCovers(bounds, [...mounts.keys()]);
  const staysWritable = (place: string): boolean =>
    LEFT_WRITABLE.test(place) || covers.findLast((cover) => holds(cover.place, place))?.kind === 'real';
  const writable = [...mounts]
    .filter(([place, isWritable]) => isWritable && !staysWritable(place) && fs.existsSync(place))
    .map(([place]) => place);
  // A mount that a later one hides cannot be reached, nor changed. One with a file open for writing refuses.
  const remount = (mode: string): string[] =>
    writable
      .map(shellWord)
      .map((place) => `mount -n -o remount,bind,${mode} ${place} || ! mountpoint -q ${place} || failed=1`);

  const orExit = ({ kind, place }: Cover): string => (kind === 'view' || holds(place, workshop) ? ' || exit' : '');
  const move = (at: number, to: string): string =>
    `mount -n -c --move cover${at} ${shellWord(to)}${orExit(covers[at]!)}`;
  // Processes run meanwhile, and what they wrote to a view before its real places were in would be lost.
  // So each outermost cover is put together in the workshop, and comes and goes whole.
  const outermost: { at: number; place: string }[] = [];
  const [prepare, assemble] = [[] as string[], [] as string[]];
  for (const [at, cover] of covers.entries()) {
    const making = `${coverScript(cover, at)}${orExit(cover)}`;
    // The place that holds the workshop goes first, or it would hold the others too.
    if (cover.kind === 'real' && holds(cover.place, workshop)) prepare.unshift(making);
    else prepare.push(making);
    const outer = outermost.find(({ place }) => holds(place, cover.place));
    if (outer) assemble.push(move(at, path.join(`cover${outer.at}`, path.relative(outer.place, cover.place))));
    else outermost.push({ at, place: cover.place });
  }
  const hasSharedMemory = fs.existsSync('/dev/shm') && !covers.some(({ place }) => holds('/dev/shm', place));
  const covered = [...outermost.map(({ place }) => place), ...(hasSharedMemory ? ['/dev/shm'] : [])];
  return {
    seal: [
      `mount -n -t tmpfs -o size=${STRAY_WRITES_LIMIT} none ${shellWord(workshop)} && cd ${shellWord(workshop)} || exit`,
      ...prepare,
      ...assemble,
      ...remount('ro'),
      ...outermost.map(({ at, place }) => move(at, place)),
      ...(hasSharedMemory ? ['mount -n -t tmpfs none /dev/shm'] : []),
      'test -z "$failed"',
    ].join('\n'),
    unseal: [
      ...[workshop, ...covered].reverse().map((place) => `umount -n -l ${shellWord(place)}`),
      ...remount('rw'),
      'test -z "$failed"',
    ].join('\n'),
    real: bounds.paths,
    views: covers.flatMap(({ place, kind }, at) =>
      kind === 'view' ? { folder: place, changes: path.join(workshop, `upper${at}`) } : [],
    ),
  };
}

/** Mounts a cover in the working folder, under its number. */
function coverScript({ place, kind }: Cover, at: number): string {
  const stats = mayBeSpecial(fs.statSync(place, { throwIfNoEntry: false }));
  const bind = `mount -n --rbind ${shellWord(place)} cover${at}`;
  if (kind === 'real') return `${stats?.isDirectory() ? 'mkdir' : ': >'} cover${at} && ${bind}`;
  const mode = ((stats?.mode ?? 0o755) & 0o7777).toString(8);
  // The link keeps commas and colons out of the options. A file system that takes no overlay stays read-only.
  const overlay = `mount -n -t overlay -o lowerdir=lower${at},upperdir=upper${at},workdir=work${at}`;
  return [
    `mkdir -m ${mode} upper${at} work${at} cover${at}`,
    `ln -s ${shellWord(place)} lower${at}`,
    `{ ${overlay},userxattr none cover${at} || ${overlay} none cover${at} || { ${bind} && mount -n -o remount,bind,ro cover${at}; }; }`,
  ].join(' && ');
}

/** Outermost first. */
function planCovers({ scratch, annex, repository, home, temp, paths }: Bounds, mountPoints: string[]): Cover[] {
  const foldersIn = (folder: string): string[] =>
    mayAccess(folder, fs.constants.R_OK)
      ? fs
          .readdirSync(folder, { withFileTypes: true })
          .filter((entry) => entry.isDirectory())
          .map(({ name }) => path.join(folder, name))
      : [];
  // An overlay would hide the mounts below it.
  const isWhole = (folder: string): boolean => !mountPoints.some((place) => place !== folder && holds(folder, place));
  const likely = [repository, home, temp, '/tmp', '/var/tmp'].map((folder) => realPath(folder));
  const others = [...foldersIn('/'), ...likely.filter((folder) => !isWhole(folder)).flatMap(foldersIn)].filter(
    (folder) => !SYSTEM.test(folder),
  );
  const views = [...new Set([...likely, ...others])]
    .filter((folder) => isWhole(folder) && mayAccess(folder, fs.constants.W_OK))
    .slice(0, MOST_VIEWS);
  // An overlay shows a socket, but does not connect to it.
  const sockets = listeningSockets().filter((socket) => views.some((folder) => holds(folder, socket)));
  const real = [scratch, annex, ...paths, ...sockets].filter((place) => fs.existsSync(place));

  const wanted: Cover[] = [
    ...real.map((place) => ({ place, kind: 'real' as const })),
    ...views
      .filter((folder) => !real.some((place) => holds(place, folder)))
      .map((place) => ({ place, kind: 'view' as const })),
    // Allowing a folder does not give away a repository that happens to lie in it.
    ...(paths.some((place) => place !== repository && holds(place, repository)) && !paths.includes(repository)
      ? [{ place: repository, kind: 'view' as const }]
      : []),
  ];
  const covers: Cover[] = [];
  for (const cover of wanted.sort((a, b) => a.place.length - b.place.length)) {
    if (covers.findLast(({ place }) => holds(place, cover.place))?.kind !== cover.kind) covers.push(cover);
  }
  return covers;
}

/** Whether each mount point is writable. */
function readMounts(): Map<string, boolean> {
  const unescape = (text: string): string =>
    text.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
  const lines = fs.readFileSync('/proc/self/mountinfo', 'utf8').trim().split('\n');
  return new Map(
    lines.map((line) => line.split(' ')).map((fields) => [unescape(fields[4]!), fields[5]!.startsWith('rw')]),
  );
}

function listeningSockets(): string[] {
  const files = [...fs.readFileSync('/proc/net/unix', 'utf8').matchAll(/ 00010000 \S+ \S+ +\d+ (\/.*)/g)];
  return files.map(([, file]) => realPath(file!));
}

function mayAccess(folder: string, mode: number): boolean {
  try {
    fs.accessSync(folder, mode);
    return true;
  } catch {
    return false;
  }
}
