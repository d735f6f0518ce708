import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import {
  conventionsOf,
  DEFAULT_FRAMEWORK,
  FRAMEWORKS,
  RUN_FRAMEWORKS,
  type Conventions,
} from '../frameworks/conventions.js';
import type { Config, TestSetup } from '../model/project.js';
import { DEFAULT_CONFIG } from './config/defaults.js';
import { dependenciesOf, isWorkspaceRoot, readManifest, stringsIn } from './manifest.js';
import { toolLauncher } from './own-command.js';
import { foldersUpFrom } from './paths.js';
import { plainArguments, testScriptOf } from './scripts.js';
import { isRecord } from './user-files.js';

/** The framework that the project says it uses; else that of the workspace it is in; else one that we run and that can be loaded from there. */
export function detectFramework(root: string, testScript = DEFAULT_CONFIG.testScript): Conventions | undefined {
  const workspaces = foldersUpFrom(root).slice(1).filter(isWorkspaceRoot);
  for (const dir of [root, ...workspaces]) {
    const declared = declaredFramework(dir, testScript);
    if (declared) return declared;
  }
  return RUN_FRAMEWORKS.find(({ name }) =>
    foldersUpFrom(root).some((dir) => existsSync(path.join(dir, 'node_modules', name))),
  );
}

/** A project that names no framework that we run is offered the default one. */
export function testSetupOf(root: string, config: Config): TestSetup {
  const { name } = conventionsOf({ framework: detectFramework(root, config.testScript)?.name ?? '' });
  const script = config.vitestConfig === null ? testScriptOf(root, config.testScript, name) : undefined;
  const isBare = !script || /^(run)?$/.test(plainArguments(script, name)?.join(' ') ?? '?');
  return {
    ...{ framework: name, configFile: config.vitestConfig, exec: toolLauncher(root, name) },
    ...(!isBare && { script: script.name }),
  };
}

/** What the test script runs counts most: a project in mid-migration has the packages of two frameworks. */
function declaredFramework(dir: string, testScript: string): Conventions | undefined {
  const manifest = readManifest(dir);
  const scripts = isRecord(manifest.scripts) ? manifest.scripts : {};
  const entries = readdirSync(dir);
  const dependencies = dependenciesOf(manifest);
  const signs: ((framework: Conventions) => boolean)[] = [
    (framework) => framework === DEFAULT_FRAMEWORK && entries.some((entry) => framework.ownConfig.test(entry)),
    ({ script }) => script.test(String(scripts[testScript])),
    ({ name, ownConfig, packages, script }) =>
      name in manifest ||
      entries.some((entry) => ownConfig.test(entry)) ||
      packages.some((name) => dependencies.includes(name)) ||
      stringsIn(scripts).some((command) => script.test(command)),
  ];
  return signs.map((sign) => FRAMEWORKS.find(sign)).find(Boolean);
}
