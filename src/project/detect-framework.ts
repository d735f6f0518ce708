import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import {
  conventionsOf,
  DEFAULT_FRAMEWORK,
  FRAMEWORKS,
  OTHER_RUNNERS,
  type Conventions,
} from '../frameworks/conventions.js';
import type { Config, TestSetup } from '../model/project.js';
import { UserError } from '../model/user-error.js';
import { DEFAULT_CONFIG } from './config/defaults.js';
import { looksLikeTest } from './layout/names.js';
import { dependenciesOf, isWorkspaceRoot, readManifest } from './manifest.js';
import { ownHome, toolLauncher } from './own-command.js';
import { builtModule } from './own-package.js';
import { foldersUpFrom, projectPath } from './paths.js';
import { readText } from './private-files.js';
import { plainArguments, scriptOf, scriptsIn, testScriptOf, withCalledScripts } from './scripts.js';

const USUAL_TEST_FOLDERS = ['test', 'tests', 'src', '.'];

/**
 * The framework that the config names, that the project says it uses, or else that of the workspace it is in. What is
 * installed says nothing: we bring a framework ourselves. A runner that we do not run is given as its command.
 */
export function detectFramework(root: string, config: Config = DEFAULT_CONFIG): Conventions | string | undefined {
  if (config.runner !== null) return conventionsOf({ framework: config.runner });
  const named = FRAMEWORKS.filter(({ configSetting }) => configSetting && config[configSetting] !== null);
  for (const dir of [root, ...foldersUpFrom(root).slice(1).filter(isWorkspaceRoot)]) {
    const declared = declaredFramework(dir, config.testScript);
    if (declared) return named.find((each) => each === declared) ?? named[0] ?? declared;
  }
  return named[0] ?? importedFramework(root);
}

/** A project that names no framework that we run is offered the default one. */
export function testSetupOf(root: string, config: Config): TestSetup {
  const detected = detectFramework(root, config);
  const framework = typeof detected === 'object' ? detected : DEFAULT_FRAMEWORK;
  const configFile = framework.configSetting ? config[framework.configSetting] : null;
  const script = configFile === null ? testScriptOf(root, config.testScript, framework) : undefined;
  const isBare = !script || /^(run)?$/.test(plainArguments(script, framework)?.join(' ') ?? '?');
  return {
    ...{ framework: framework.name, configFile, exec: toolLauncher(root, framework.name) },
    ...(!isBare && { script: script.name }),
  };
}

/** That of the current folder, for a command that needs no project. */
export function frameworkHere(dir = process.cwd()): Conventions {
  try {
    return conventionsOf(testSetupOf(dir, DEFAULT_CONFIG));
  } catch (error) {
    if (error instanceof UserError) return DEFAULT_FRAMEWORK;
    throw error;
  }
}

/** What a command in the project's folder has to require for our shuffle. */
export function shufflerFor(root: string): string {
  return ownHome(root) ? 'test-architect/shuffle' : `./${projectPath(root, builtModule('frameworks/shuffle.js'))}`;
}

/** What the test script runs counts most: a project in mid-migration has the packages of two frameworks. */
function declaredFramework(dir: string, testScript: string): Conventions | string | undefined {
  const manifest = readManifest(dir);
  const own = scriptOf(dir, testScript);
  const command = own ? withCalledScripts({ ...own, before: undefined }) : '';
  const [entries, dependencies, scripts] = [readdirSync(dir), dependenciesOf(manifest), [...scriptsIn(dir).values()]];
  const hasConfig = ({ name, ownConfig }: Conventions): boolean =>
    ownConfig !== undefined && (name in manifest || entries.some((entry) => ownConfig.test(entry)));
  const other = OTHER_RUNNERS.exec(command)?.[0];
  return (
    FRAMEWORKS.find(({ script }) => script.test(command)) ??
    (other && !hasConfig(DEFAULT_FRAMEWORK) ? other : undefined) ??
    FRAMEWORKS.find(hasConfig) ??
    FRAMEWORKS.find(({ script }) => scripts.some((text) => script.test(text))) ??
    FRAMEWORKS.find(({ packages }) => packages.some((name) => dependencies.includes(name)))
  );
}

/** Node's own runner needs no package, config or script. */
function importedFramework(root: string): Conventions | undefined {
  const read = (file: string): string => readText(path.join(root, file));
  const [first] = USUAL_TEST_FOLDERS.flatMap((folder) =>
    existsSync(path.join(root, folder, path.sep))
      ? (readdirSync(path.join(root, folder))
          .map((name) => `${folder}/${name}`)
          .find((file) => looksLikeTest(file, read)) ?? [])
      : [],
  );
  return first
    ? FRAMEWORKS.find(({ modules: [own] }) => read(first).replaceAll('"', "'").includes(`'${own}'`))
    : undefined;
}
