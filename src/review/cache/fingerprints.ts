import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseTsconfig } from 'get-tsconfig';
import type { Instrumented } from '../../model/probes.js';
import type { Config, Project, TestFileRef } from '../../model/project.js';
import { stableHash } from '../../model/stable-hash.js';
import { looseEntries, planCopy } from '../../project/copy/plan-copy.js';
import { builtModule, OWN_ROOT, OWN_VERSION } from '../../project/own-package.js';
import { projectPath } from '../../project/paths.js';
import { readText } from '../../project/private-files.js';
import { allProbesHit } from '../../runner/dry-run.js';
import type { Setup, TrialResult } from '../../runner/trial.js';
import { movedShelves } from '../../sandbox/home.js';
import type { Inputs } from '../../sandbox/inputs.js';
import { hashFile, type StateOf } from './input-states.js';

/** Tools read these in native code, or pick them from the list of all variables. */
const ALWAYS_READ = /^(CI|TZ|LANG|LANGUAGE|LC_\w+|NODE_\w+|ESBUILD_\w+|OPENSSL_CONF|VITE_.*|DEBUG\w*)$/;
const TSCONFIG = /(^|\/)[jt]sconfig[^/]*\.json$/;
const TEST_NAME = /[._-](test|spec)\.[cm]?[jt]sx?$/;
const CALLS_BUNDLER = /(from |\()['"](esbuild|rolldown|tsup|tsdown|unbuild)['"]|\bbuild\b[^;{}]*\} from ['"]vite['"]/;
const LOADS_MORE_ON_DEMAND = /\b(import|require)\s*\(|import\.meta\.glob/;
/** No tool reads these, so only a test that imports or opens them depends on them. */
const INERT = /\.md$|(^|\/)test-architect[.-]baseline\.json$/;

/** What every review depends on. What a run reads besides is in its `Inputs`. */
export interface Fingerprints {
  /** By path from the project; files of the repository around it start with `../`. */
  files: Map<string, string>;
  /** When each was last written. It is no part of `everything`. */
  writtenAt: Map<string, number>;
  /** The tool, the machine, the environment and the installed packages. */
  surroundings: string;
  everything: string;
}

export function takeFingerprints(root: string, config: Config, omit: string[]): Fingerprints {
  const files = new Map<string, string>();
  const writtenAt = new Map<string, number>();
  const packages: string[] = [];
  const plan = planCopy(root, omit);
  for (const entry of plan.entries) {
    const file = projectPath(root, entry.at);
    if (entry.kind === 'link') {
      const version = entry.inCopy ? '' : hashFile(path.join(entry.to, 'package.json'));
      packages.push(`${file} ${projectPath(root, entry.to)} ${version}`);
    }
    if (entry.kind === 'near-link') packages.push(`${file} ${entry.to}`);
    if (entry.kind !== 'file') continue;
    files.set(file, hashFile(entry.at) + (TSCONFIG.test(file) ? extendedConfig(entry.at) : ''));
    writtenAt.set(file, entry.modifiedMs);
  }
  const environment = Object.entries(process.env).filter(([name]) => ALWAYS_READ.test(name));
  const { timeZone, locale } = new Intl.DateTimeFormat().resolvedOptions();
  const settings = JSON.stringify(config, (_, value: unknown) => (typeof value === 'function' ? String(value) : value));
  const surroundings = stableHash(
    OWN_VERSION,
    ownCode(),
    process.versions.node,
    `${process.platform} ${process.arch} ${timeZone} ${locale}`,
    JSON.stringify([os.homedir(), movedShelves()]),
    settings,
    environment.sort().join('\0'),
    // The framework may find tests in a build folder too.
    plan.loose
      .flatMap(testsIn)
      .map((file) => projectPath(root, file))
      .join('\n'),
    packages.join('\n'),
  );
  return { files, writtenAt, surroundings, everything: stableHash(surroundings, [...files].join('\n')) };
}

/** Changes with what a copy holds beyond the fingerprinted files: loose files and all variables. It is never stored. */
export function stampOfTheRest(root: string, omit: string[]): string {
  return stableHash(JSON.stringify([looseEntries(planCopy(root, omit), omit), process.env]));
}

/** The files that were written in between, even with the same text. Null when anything else has changed. */
export function editedFiles(before: Fingerprints, now: Fingerprints): string[] | null {
  const files = [...now.files.keys()];
  if (before.surroundings !== now.surroundings || [...before.files.keys()].join('\0') !== files.join('\0')) return null;
  return files.filter(
    (file) => before.files.get(file) !== now.files.get(file) || before.writtenAt.get(file) !== now.writtenAt.get(file),
  );
}

/** Whether the config or global setup bundles code. A bundler reads its files in native code. */
export function setupBundles({ root }: Project, { modules }: Setup): boolean {
  return modules.some((file) => CALLS_BUNDLER.test(readText(path.join(root, file), Infinity)));
}

/**
 * A test file's results depend on the modules it loaded and on every file that is not code, since a tool may read any
 * of those. One that opens files, starts processes or loads code on demand may depend on any file. Each also depends on
 * the inputs of its first run, and where those cannot be known its fingerprint never comes again.
 */
export function testFileFingerprints(
  { files, surroundings, everything }: Fingerprints,
  project: Project,
  { modules: setup, effects: setupEffects }: Pick<Setup, 'modules' | 'effects'>,
  { inputs, stateOf }: { inputs: Inputs; stateOf: StateOf },
) {
  const isShared = (file: string): boolean => setup.includes(file) || !(file in project.texts || INERT.test(file));
  const shared = stableHash(surroundings, [...files].filter(([file]) => isShared(file)).join('\n'));
  return ({ file, project: name }: TestFileRef, result: TrialResult, code: Instrumented): string => {
    const hit = allProbesHit(result);
    const loaded = [...code.sources].filter(([, probes]) => hit.has(probes.loaded)).map(([source]) => source);
    const used = [...new Set([file, ...(result.modules ?? []), ...loaded])].sort();
    const reachesOut =
      result.effects.length > 0 ||
      setupEffects.includes('reads') ||
      setupEffects.includes('spawns') ||
      project.config.buildCommand !== null ||
      loaded.some((source) => LOADS_MORE_ON_DEMAND.test(project.texts[source] ?? ''));
    return stableHash(
      file,
      name,
      reachesOut ? everything : shared,
      stateOf(inputs.byTestFile.get(`${name}\0${file}`) ?? []) ?? randomUUID(),
      used.map((module) => `${module} ${files.get(module)}`).join('\n'),
    );
  };
}

/** A compiler follows `extends` in native code, into packages and generated folders. */
function extendedConfig(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8').includes('"extends"') ? stableHash(JSON.stringify(parseTsconfig(file))) : '';
  } catch {
    return '';
  }
}

function testsIn(place: string): string[] {
  if (TEST_NAME.test(place)) return [place];
  try {
    return fs
      .readdirSync(place, { withFileTypes: true })
      .filter((entry) => (entry.isDirectory() ? entry.name !== 'node_modules' : TEST_NAME.test(entry.name)))
      .flatMap(({ name }) => testsIn(path.join(place, name)));
  } catch {
    return [];
  }
}

/** A checkout of the tool changes between releases. */
function ownCode(): string {
  if (!fs.existsSync(path.join(OWN_ROOT, 'src'))) return '';
  const dist = builtModule('..');
  const built = fs.readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.js'));
  return stableHash(...built.sort().map((file) => hashFile(path.join(dist, file))));
}
