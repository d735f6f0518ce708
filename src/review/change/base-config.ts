import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Config, StrykerConfig } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import { STRYKER_CONFIG_FILES } from '../../mutation/stryker/config-files.js';
import { DEFAULT_CONFIG } from '../../project/config/defaults.js';
import { CONFIG_FILES, loadConfig, namedConfig, PACKAGE_KEY } from '../../project/config/load-config.js';
import { readImports } from '../../project/imports/graph.js';
import { isCode } from '../../project/layout/names.js';
import { manifestFromText, readManifest } from '../../project/manifest.js';
import { isInside, projectPath } from '../../project/paths.js';
import { readUserText } from '../../project/user-files.js';
import { withBaseFiles } from './checkout.js';
import { pathsOf, type RepositoryDiff } from './diff.js';

/** What the merge base asked of a review. */
export interface BaseConfig {
  config: Config;
  stryker: StrykerConfig;
  /** Why the base's own config could not be used, so that the defaults stand in for it. */
  fault?: string;
}

interface Asked {
  root: string;
  diff: RepositoryDiff;
  omit: string[];
  /** As `--config` names it. */
  configFile?: string;
}

const MAY_HOLD_SETTINGS = /\.([cm]?[jt]sx?|json[c5]?|ya?ml|toml|txt)$|(^|\/)\.[^/]+$/;

/** Null when the change cannot have altered the configs. Otherwise they are loaded in a copy of the base, since one may import any file. */
export async function readBaseConfig({ root, diff, omit, configFile }: Asked): Promise<BaseConfig | null> {
  const named = configFile === undefined ? null : fs.realpathSync.native(namedConfig(root, configFile));
  const given = configFile === undefined ? [] : [namedConfig(root, configFile), named!];
  const own = named === null ? CONFIG_FILES : [];
  const files = [...given, ...[...own, ...STRYKER_CONFIG_FILES].map((name) => path.join(root, name))];
  const isConfig = (file: string): boolean => files.includes(path.join(diff.top, file));
  const isEdited = diff.changes.flatMap(pathsOf).some(isConfig) || changesPackageKey(root, diff);
  if (!isEdited && (diff.docsOnly || !files.some(dependsOnOtherFiles))) return null;

  const changes = diff.changes.filter(
    (change) =>
      (change.before !== null && change.before.kind !== 'file') ||
      pathsOf(change).some((file) => MAY_HOLD_SETTINGS.test(file) || isConfig(file)),
  );
  const [{ makeCopy }, { readStrykerConfig }] = await Promise.all([
    import('../../project/copy/disposable-copy.js'),
    import('../../mutation/stryker/project-settings.js'),
  ]);
  return withBaseFiles({ ...diff, changes }, async (checkout) => {
    const copy = await makeCopy(root, { omit, checkout });
    const stryker = await readStrykerConfig(copy.dir, []);
    try {
      return { config: await loadConfig(copy.dir, namedAtBase(given[0], diff, root, copy.dir)), stryker };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const problem = error.message.slice(0, -error.fix.length).replaceAll(copy.dir, root);
      return { config: DEFAULT_CONFIG, stryker, fault: problem.replace(/\s+/g, ' ').trim() };
    } finally {
      copy.remove();
    }
  });
}

/** A file beyond the repository is the caller's. One that the change adds takes the place of the config that the base would have found. */
function namedAtBase(file: string | undefined, diff: RepositoryDiff, root: string, copy: string): string | undefined {
  if (file === undefined) return undefined;
  const place = path.join(fs.realpathSync.native(path.dirname(file)), path.basename(file));
  if (!isInside(diff.top, place)) return file;
  const name = projectPath(diff.top, place);
  const { was } = diff.changes.find(({ now }) => now === name) ?? { was: name };
  if (was !== null) return path.join(copy, path.relative(root, path.join(diff.top, was)));
  return undefined;
}

function changesPackageKey(root: string, { files, baseOverlay }: RepositoryDiff): boolean {
  // The overlay has no text for a link, or for a file in UTF-16.
  if (!baseOverlay.has('package.json')) return files.some(({ was }) => was === 'package.json');
  const text = baseOverlay.get('package.json') ?? null;
  const before = manifestFromText(text);
  const mayBeBroken = text !== null && Object.keys(before).length === 0;
  return mayBeBroken || !isDeepStrictEqual(before[PACKAGE_KEY], readManifest(root)[PACKAGE_KEY]);
}

function dependsOnOtherFiles(file: string): boolean {
  if (!fs.existsSync(file)) return false;
  if (fs.lstatSync(file).isSymbolicLink()) return true;
  if (!isCode(file)) return false;
  const { imports, isComplete } = readImports(file, readUserText(file));
  return !isComplete || imports.some(({ kind, specifier }) => kind !== 'type' && specifier !== 'test-architect');
}
