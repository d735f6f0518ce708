import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { dependenciesOf, isWorkspaceRoot, readManifest, stringsIn } from './manifest.js';
import { findPackageManager } from './package-manager.js';
import { foldersUpFrom } from './paths.js';
import { isRecord } from './user-json.js';

export type RunnerKind = 'vitest' | 'jest' | 'mocha' | 'none';

const RUNNERS = [
  { kind: 'vitest', script: /\bvitest\b/, config: /^vitest\.(config|workspace)\./, packages: ['vitest'] },
  {
    kind: 'jest',
    script: /\bjest\b|\b(react-scripts|craco) test\b/,
    config: /^jest\.config\./,
    packages: ['jest', 'ts-jest', '@jest/globals'],
  },
  { kind: 'mocha', script: /mocha\b/, config: /^\.mocharc\./, packages: ['mocha'] },
] as const;

/** The runner that the project says it uses; else that of the workspace it is in; else Vitest, if it can be loaded from there. */
export function detectRunner(root: string): RunnerKind {
  const workspaces = foldersUpFrom(root).slice(1).filter(isWorkspaceRoot);
  for (const dir of [root, ...workspaces]) {
    const declared = declaredRunner(dir);
    if (declared) return declared;
  }
  return foldersUpFrom(root).some((dir) => existsSync(path.join(dir, 'node_modules', 'vitest'))) ? 'vitest' : 'none';
}

/** The command that installs the project's packages with the package manager it uses. */
export function installCommand(root: string): string {
  const { name, locked } = findPackageManager(root);
  return name === 'npm' && locked ? 'npm ci' : `${name === 'berry' ? 'yarn' : name} install`;
}

/** What `npm test` runs counts most: a project in mid-migration has the packages of two runners. */
function declaredRunner(dir: string): RunnerKind | undefined {
  const manifest = readManifest(dir);
  const scripts = isRecord(manifest.scripts) ? manifest.scripts : {};
  const entries = readdirSync(dir);
  const dependencies = dependenciesOf(manifest);
  const signs: ((runner: (typeof RUNNERS)[number]) => boolean)[] = [
    ({ kind, config }) => kind === 'vitest' && entries.some((entry) => config.test(entry)),
    ({ script }) => script.test(String(scripts.test)),
    ({ kind, config, packages, script }) =>
      kind in manifest ||
      entries.some((entry) => config.test(entry)) ||
      packages.some((name) => dependencies.includes(name)) ||
      stringsIn(scripts).some((command) => script.test(command)),
  ];
  return signs.map((sign) => RUNNERS.find(sign)).find(Boolean)?.kind;
}
