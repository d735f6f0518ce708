import { existsSync, lstatSync } from 'node:fs';
import path from 'node:path';
import { DEFAULT_CONFIG } from '../project/config/defaults.js';
import { CONFIG_FILES } from '../project/config/load-config.js';
import { readManifest } from '../project/manifest.js';
import { ownCommand } from '../project/own-command.js';
import { projectPath } from '../project/paths.js';
import { resolveRoot } from '../project/root.js';
import { readUserText, writeAtomically } from '../project/user-files.js';
import { terminalText } from '../report/escape.js';
import { inspectRepository, type Repository } from './init-repository.js';
import { workflowText, type CiSystem, type WorkflowKind } from './init-workflow.js';

export interface InitOptions {
  ci?: CiSystem | 'none';
  nightly?: boolean;
}

const WORKFLOW_FOLDER: Record<CiSystem, string> = { github: '.github/workflows', gitlab: '.gitlab' };
const WORKFLOW_NAME: Record<WorkflowKind, string> = {
  'pull-request': 'test-architect.yml',
  nightly: 'test-architect-nightly.yml',
};

/** Writes the files that are missing, and returns what to tell the user. */
export async function initialise(dir: string, options: InitOptions): Promise<string> {
  const root = resolveRoot(dir);
  const repository = await inspectRepository(root);
  const ci = options.ci ?? (repository.usesGitLab ? 'gitlab' : 'github');
  const kinds: WorkflowKind[] = options.nightly ? ['pull-request', 'nightly'] : ['pull-request'];
  const lines = [
    writeConfig(root, repository),
    ...(ci === 'none' ? [] : writeWorkflows(ci, kinds, repository)),
    '',
    ...(repository.hasTestArchitect ? [] : [howToAdd(repository)]),
    `Review the suite: ${ownCommand(root, { from: process.cwd(), afterInstall: true }).review}`,
    'Keep its reports out of git: add reports/test-architect to .gitignore',
  ];
  return `${lines.map(terminalText).join('\n')}\n`;
}

function howToAdd({ packageManager }: Repository): string {
  return `Add this package to the project, but never by name, as the name on npm is not ours: ${packageManager.add} <tarball or git URL>`;
}

function shown(file: string): string {
  return path.relative(process.cwd(), file);
}

function taken(file: string): boolean {
  try {
    // Unlike `existsSync`, this sees a link that points nowhere.
    return Boolean(lstatSync(file));
  } catch {
    return false;
  }
}

function writeIfMissing(file: string, content: string): string {
  if (taken(file)) return `Kept    ${shown(file)} (already there)`;
  writeAtomically(file, content);
  return `Created ${shown(file)}`;
}

function writeConfig(root: string, { top, installDir }: Repository): string {
  if ('test-architect' in readManifest(root))
    return `Kept    the "test-architect" key of ${shown(path.join(root, 'package.json'))}`;
  const name = CONFIG_FILES.find((candidate) => taken(path.join(root, candidate))) ?? 'test-architect.config.json';
  const schemas = [root, path.join(top, installDir)].map((folder) =>
    path.join(folder, 'node_modules/test-architect/schemas/config.schema.json'),
  );
  const schema = projectPath(root, schemas.find((file) => existsSync(file)) ?? schemas[0]!);
  const config = {
    $schema: schema.startsWith('../') ? schema : `./${schema}`,
    threshold: DEFAULT_CONFIG.threshold,
    core: [],
    exclude: [],
    rules: {},
  };
  return writeIfMissing(path.join(root, name), `${JSON.stringify(config, null, 2)}\n`);
}

function writeWorkflows(ci: CiSystem, kinds: WorkflowKind[], repository: Repository): string[] {
  const fileOf = (kind: WorkflowKind): string => `${WORKFLOW_FOLDER[ci]}/${WORKFLOW_NAME[kind]}`;
  const lines = kinds.map((kind) =>
    writeIfMissing(path.join(repository.top, fileOf(kind)), workflowText(ci, kind, repository)),
  );
  return ci === 'gitlab' ? [...lines, ...includeInPipeline(repository.top, kinds.map(fileOf))] : lines;
}

/** GitLab reads one file. When the user has one, we say what to add to it. */
function includeInPipeline(top: string, files: string[]): string[] {
  const pipeline = path.join(top, '.gitlab-ci.yml');
  const current = existsSync(pipeline) ? readUserText(pipeline) : '';
  const include = ['include:', ...files.filter((file) => !current.includes(file)).map((file) => `  - local: ${file}`)];
  const advice =
    taken(pipeline) && include.length > 1 ? ['', 'Add this to it:', ...include.map((line) => `  ${line}`)] : [];
  return [writeIfMissing(pipeline, `${include.join('\n')}\n`), ...advice];
}
