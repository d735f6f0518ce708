import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Instrumented } from '../../model/probes.js';
import type { Config, Project, TestFileRef } from '../../model/project.js';
import { stableHash } from '../../model/stable-hash.js';
import { planCopy } from '../../project/copy/plan-copy.js';
import { builtModule, OWN_ROOT, OWN_VERSION } from '../../project/own-package.js';
import { projectPath } from '../../project/paths.js';
import { allProbesHit } from '../../runner/dry-run.js';
import type { TrialResult } from '../../runner/trial.js';

const CODE = /\.[cm]?[jt]sx?$/;
/** Node and the test tools read these by themselves. Other variables count when the project's code names them. */
const ALWAYS_READ = /^(CI|TZ|LANG|LC_ALL|NODE_ENV|NODE_OPTIONS|VITE_.*)$/;
const LOADS_MORE_ON_DEMAND = /\b(import|require)\s*\(|import\.meta\.glob/;
/** No tool reads these, so only a test that imports or opens them depends on them. */
const INERT = /\.md$|(^|\/)test-architect[.-]baseline\.json$/;

/** The content of everything that a review's results depend on. */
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
  const variables = new Set(Object.keys(process.env).filter((name) => ALWAYS_READ.test(name)));
  for (const entry of planCopy(root, omit).entries) {
    const file = projectPath(root, entry.at);
    if (entry.kind === 'link')
      packages.push(
        `${file} ${projectPath(root, entry.to)} ${hashOf(read(entry.inCopy ? '' : path.join(entry.to, 'package.json')) ?? read(entry.to))}`,
      );
    if (entry.kind !== 'file') continue;
    const bytes = read(entry.at);
    files.set(file, hashOf(bytes));
    writtenAt.set(file, entry.modifiedMs);
    if (CODE.test(file) && bytes?.includes('env'))
      for (const name of variablesIn(bytes.toString())) variables.add(name);
  }
  const environment = [...variables].sort().map((name) => `${name}=${process.env[name]}`);
  const settings = JSON.stringify(config, (_, value: unknown) => (typeof value === 'function' ? String(value) : value));
  const surroundings = stableHash(
    OWN_VERSION,
    ownCode(),
    process.versions.node,
    process.platform,
    settings,
    ...environment,
    packages.join('\n'),
  );
  return { files, writtenAt, surroundings, everything: stableHash(surroundings, [...files].join('\n')) };
}

/** The files that were written in between, even with the same text. Null when anything else has changed. */
export function editedFiles(before: Fingerprints, now: Fingerprints): string[] | null {
  const files = [...now.files.keys()];
  if (before.surroundings !== now.surroundings || [...before.files.keys()].join('\0') !== files.join('\0')) return null;
  return files.filter(
    (file) => before.files.get(file) !== now.files.get(file) || before.writtenAt.get(file) !== now.writtenAt.get(file),
  );
}

/**
 * A test file's results depend on the modules it loaded and on every file that is not code, since a tool may read any
 * of those. One that opens files, starts processes or loads code on demand may depend on anything.
 */
export function testFileFingerprints(
  { files, surroundings, everything }: Fingerprints,
  project: Project,
  setup: string[],
) {
  const isShared = (file: string): boolean => setup.includes(file) || !(file in project.texts || INERT.test(file));
  const shared = stableHash(surroundings, [...files].filter(([file]) => isShared(file)).join('\n'));
  return ({ file, project: name }: TestFileRef, result: TrialResult, code: Instrumented): string => {
    const hit = allProbesHit(result);
    const loaded = [...code.sources].filter(([, probes]) => hit.has(probes.loaded)).map(([source]) => source);
    const used = [...new Set([file, ...(result.modules ?? []), ...loaded])].sort();
    const reachesOut =
      result.effects.length > 0 ||
      project.config.buildCommand !== null ||
      loaded.some((source) => LOADS_MORE_ON_DEMAND.test(project.texts[source] ?? ''));
    return stableHash(
      file,
      name,
      reachesOut ? everything : shared,
      used.map((module) => `${module} ${files.get(module)}`).join('\n'),
    );
  };
}

function variablesIn(code: string): string[] {
  const named = [...code.matchAll(/\benv(?:\??\.|\[['"`])(\w+)/g)].map((match) => match[1]!);
  const destructured = [...code.matchAll(/\{([^{}]{1,500})\}\s*=\s*(?:process|import\.meta)\.env\b/g)].flatMap(
    (match) => match[1]!.match(/\w+/g) ?? [],
  );
  return [...named, ...destructured];
}

/** A checkout of the tool changes between releases. */
function ownCode(): string {
  if (!fs.existsSync(path.join(OWN_ROOT, 'src'))) return '';
  const dist = builtModule('..');
  const built = fs.readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.js'));
  return stableHash(...built.sort().map((file) => hashOf(read(path.join(dist, file)))));
}

function hashOf(bytes: Buffer | undefined): string {
  return bytes ? createHash('sha1').update(bytes).digest('base64') : '';
}

function read(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}
