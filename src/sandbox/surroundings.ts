import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { FRAMEWORK_VARIABLES, oneOf } from '../frameworks/conventions.js';
import { FALLBACK_PROBES_PATH, NO_PROBES, type ProbeLayout } from '../model/probes.js';
import type { DisposableCopy } from '../project/copy/disposable-copy.js';
import { PNP_LOADER, PNP_MANIFEST } from '../project/copy/plug-and-play.js';
import { removeTree } from '../project/copy/scratch-folder.js';
import { builtModule } from '../project/own-package.js';
import { foldersUpFrom } from '../project/paths.js';
import { pnpPreload } from './bounds.js';
import { HOME_SHELVES, homeFolders } from './home.js';

/** Variables that would lead a test back to the user's files, or make it think it runs inside another test run. */
const WITHHELD = new RegExp(
  String.raw`^(${oneOf(FRAMEWORK_VARIABLES)}$|XDG_\w+_HOME$|NODE_V8_COVERAGE$|OLDPWD$|npm_config_cache$|GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)$|GITHUB_(STEP_SUMMARY|OUTPUT|ENV|PATH)$)`,
);
const REPLACED = /^(HOME|TMPDIR|TEMP|TMP|PWD|INIT_CWD|SHLVL|_)$/;
const MAX_SOCKET_PATH = 100;

/** Whether tests get the review's own value of a variable. */
export function isPassedOn(name: string): boolean {
  return !WITHHELD.test(name) && !REPLACED.test(name);
}

/** The places that the processes of a sandbox share with the review. All are absolute. */
export interface Places {
  scratch: string;
  dir: string;
  /** For the tests. It is emptied between trials, and the framework's is not. */
  temp: string;
  frameworkTemp: string;
  socket: string;
  /** The worker notes here which test it is in, so that it can be watched even when it cannot answer. */
  heartbeat: string;
  probeLayout: string;
  /** Child processes read the mutant here, and append the probes they hit to `outsideLog`. */
  outsideMutant: string;
  outsideLog: string;
}

/** What lies around a copy: its own home and temp folders, and the files through which its processes talk. */
export interface Surroundings {
  places: Places;
  outbox: string;
  env: NodeJS.ProcessEnv;
  /** Points instrumented text at this copy's probes for child processes. */
  adapt(text: string): string;
  /** For the processes that start from now on. */
  setLayout(layout: ProbeLayout): void;
  /** Has other processes start with this switch on, or with none for -1. */
  switchTo(mutant: number): void;
  /** The probes that other processes have logged since the last call. */
  takeOutside(): number[];
  /** Takes what is in the home and temp folders now as belonging there. */
  adopt(): void;
  forget(): void;
  wipe(): void;
}

export function prepareSurroundings({
  scratch,
  dir,
  temp,
  pnp,
  copiedPath,
}: Pick<DisposableCopy, 'scratch' | 'dir' | 'temp' | 'pnp' | 'copiedPath'>): Surroundings {
  const at = (name: string): string => path.join(scratch, name);
  const { home, brought } = homeFolders(scratch);
  const [outbox, fallback] = [at('outbox'), at('probes.cjs')];
  const places = {
    scratch,
    dir,
    temp,
    frameworkTemp: at('tmp-framework'),
    socket: socketPath(scratch),
    heartbeat: at('heartbeat'),
    probeLayout: at('probes.json'),
    outsideMutant: at('mutant'),
    outsideLog: at('outside.log'),
  };
  for (const folder of [home, places.frameworkTemp, outbox]) fs.mkdirSync(folder);
  fs.writeFileSync(places.outsideLog, '');
  fs.writeFileSync(
    fallback,
    `module.exports = require(${JSON.stringify(builtModule('runner/runtime/side-files.js'))}).outsideProbes(${JSON.stringify(places)});\n`,
  );
  // Tests that commit need to know who they are.
  const gitConfig = path.join(os.homedir(), '.gitconfig');
  if (fs.existsSync(gitConfig)) fs.copyFileSync(gitConfig, path.join(home, '.gitconfig'));

  // Package managers and CI services name the project's folder in many variables.
  const passed = Object.entries(process.env).filter(([name]) => !WITHHELD.test(name));
  const inherited = Object.fromEntries(passed.map(([name, value = '']) => [name, copiedPath(value)]));
  const pathName = Object.keys(inherited).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const bins = foldersUpFrom(dir)
    .map((folder) => path.join(folder, 'node_modules', '.bin'))
    .filter((folder) => fs.existsSync(folder));
  const appData = { APPDATA: path.join(home, 'AppData', 'Roaming'), LOCALAPPDATA: path.join(home, 'AppData', 'Local') };
  const windowsHome = process.platform === 'win32' ? { USERPROFILE: home, ...appData } : {};
  if (process.platform === 'win32')
    for (const folder of Object.values(appData)) fs.mkdirSync(folder, { recursive: true });
  // In an empty home folder, npm would ask its registry for news on every call.
  const env = {
    npm_config_update_notifier: 'false',
    ...inherited,
    ...windowsHome,
    ...(pnp && { NODE_OPTIONS: pnpOptions(pnp, pnpPreload(scratch), inherited.NODE_OPTIONS) }),
    HOME: home,
    TMPDIR: temp,
    TEMP: temp,
    TMP: temp,
    PWD: dir,
    INIT_CWD: dir,
    // The temp folder may lie in a repository of the user's.
    GIT_CEILING_DIRECTORIES: scratch,
  };

  const shelves = HOME_SHELVES.map((shelf) => path.join(home, shelf));
  const contents = (): string[] => {
    for (const folder of [home, brought, temp]) fs.mkdirSync(folder, { recursive: true });
    const inside = (folder: string): string[] =>
      fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
        const file = path.join(folder, entry.name);
        return entry.isDirectory() && shelves.includes(file) ? [...inside(file), file] : file;
      });
    return [home, brought, temp].flatMap(inside);
  };
  const atFirst = new Set(contents());
  let kept = atFirst;
  let logRead = 0;
  let [layout, switched] = [NO_PROBES, -1];
  fs.writeFileSync(places.probeLayout, JSON.stringify(layout));
  fs.writeFileSync(places.outsideMutant, String(switched));
  return {
    places,
    outbox,
    env: { ...env, [pathName]: [...bins, inherited[pathName]].join(path.delimiter) },
    adapt: (text) => text.replaceAll(FALLBACK_PROBES_PATH, () => JSON.stringify(fallback)),
    setLayout(next) {
      if (next !== layout) fs.writeFileSync(places.probeLayout, JSON.stringify((layout = next)));
    },
    switchTo(mutant) {
      // Written over, since emptying a file first waits for the disk.
      if (mutant !== switched)
        fs.writeFileSync(places.outsideMutant, String((switched = mutant)).padEnd(12), { flag: 'r+' });
    },
    takeOutside() {
      if (fs.statSync(places.outsideLog).size === logRead) return [];
      const log = fs.readFileSync(places.outsideLog, 'latin1');
      const probes = log.slice(logRead).split('\n').filter(Boolean).map(Number);
      logRead = log.length;
      return [...new Set(probes)].sort((a, b) => a - b);
    },
    forget: () => void (kept = atFirst),
    adopt: () => void (kept = new Set(contents())),
    wipe: () =>
      contents()
        .filter((entry) => !kept.has(entry))
        .forEach(removeTree),
  };
}

/** `NODE_OPTIONS` that load the copy's Plug'n'Play manifest, in place of the one that Yarn may have named. */
function pnpOptions(folder: string, preload: string, given = ''): string {
  // Older versions of Yarn refuse to `require` an ES module, which is how our own code loads.
  fs.writeFileSync(
    preload,
    `const { _extensions: loaders } = require('module');
const asModule = (module, file) => module._compile(require('fs').readFileSync(file, 'utf8'), file, 'module');
if (!process.versions.pnp) require(${JSON.stringify(path.join(folder, PNP_MANIFEST))}).setup();
const patched = loaders['.js'];
loaders['.js'] = (module, file) => (file.startsWith(${JSON.stringify(builtModule('..'))}) ? asModule : patched)(module, file);
`,
  );
  const loader = path.join(folder, PNP_LOADER);
  return [
    `--require ${JSON.stringify(preload)}`,
    ...(fs.existsSync(loader) ? [`--experimental-loader ${pathToFileURL(loader).href}`] : []),
    // Where Yarn has installed us too, only `import` finds the packages that our code beside the tests needs.
    ...(process.versions.pnp ? [`--import ${pathToFileURL(builtModule('project/private-files.js')).href}`] : []),
    given.replace(/--(require|experimental-loader) ("[^"]*|\S*)\.pnp\.(cjs|loader\.mjs)"?/g, '').trim(),
  ].join(' ');
}

function socketPath(scratch: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\${path.basename(scratch)}`;
  const file = path.join(scratch, 's');
  if (Buffer.byteLength(file) <= MAX_SOCKET_PATH) return file;
  return process.platform === 'linux' ? `\0${path.basename(scratch)}` : `/tmp/${path.basename(scratch)}.sock`;
}
