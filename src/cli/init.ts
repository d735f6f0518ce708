import { existsSync, lstatSync, realpathSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { type Document, parseDocument, visit } from 'yaml';
import { OWN_BIN, shellWord } from '../model/shell.js';
import { DEFAULT_CONFIG } from '../project/config/defaults.js';
import { CONFIG_FILES } from '../project/config/load-config.js';
import { gitText } from '../project/git.js';
import { readManifest } from '../project/manifest.js';
import { ownCommand, type OwnCommand, ownHome } from '../project/own-command.js';
import { OWN_ROOT } from '../project/own-package.js';
import { ADD_COMMAND, findPackageManager, type ManagerName } from '../project/package-manager.js';
import { projectPath, isInside } from '../project/paths.js';
import { resolveRoot } from '../project/root.js';
import { readUserText, writeAtomically } from '../project/user-files.js';
import { terminalText } from '../report/escape.js';
import { type GitLabPipeline, PIPELINE_FILE, readGitLabPipeline } from './gitlab-pipeline.js';
import { agentFiles } from './init-agent.js';

export interface InitOptions {
  ci?: CiSystem | 'none';
  nightly?: boolean;
  agent?: boolean;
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
    ...(options.agent ? writeAgentFiles(repository.top, root) : []),
    '',
    ...(repository.hasTestArchitect ? [] : [howToAdd(repository)]),
    `Review the suite: ${ownCommand(root, { from: process.cwd(), afterInstall: true }).review}`,
    'Keep its reports out of git: add reports/test-architect to .gitignore',
    ...(options.agent ? [] : ['For a coding agent, add --agent: it writes a stop hook, an MCP entry and a skill.']),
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

/** Where the user has settings of their own, we say what to add to them. */
function writeAgentFiles(top: string, root: string): string[] {
  return agentFiles(top, root).flatMap(([name, content]) => {
    const file = path.join(top, name);
    const lacksOurs =
      name.endsWith('.json') && existsSync(file) && !/test-architect[^]*( hook\b|"mcp")/.test(readUserText(file));
    const advice = lacksOurs ? [`Merge this into it: ${JSON.stringify(JSON.parse(content))}`] : [];
    return [writeIfMissing(file, content), ...advice];
  });
}

function writeWorkflows(ci: CiSystem, kinds: WorkflowKind[], repository: Repository): string[] {
  const fileOf = (kind: WorkflowKind): string => `${WORKFLOW_FOLDER[ci]}/${WORKFLOW_NAME[kind]}`;
  const lines = kinds.map((kind) =>
    writeIfMissing(path.join(repository.top, fileOf(kind)), workflowText(ci, kind, repository)),
  );
  return ci === 'gitlab' ? [...lines, ...includeInPipeline(repository, kinds.map(fileOf))] : lines;
}

/** GitLab reads one file. When the user has one, we say what to add to it. */
function includeInPipeline({ top, gitLab }: Repository, files: string[]): string[] {
  const pipeline = path.join(top, PIPELINE_FILE);
  const current = existsSync(pipeline) ? readUserText(pipeline) : '';
  const include = ['include:', ...files.filter((file) => !current.includes(file)).map((file) => `  - local: ${file}`)];
  // A second `include` key would replace the user's own, and their jobs with it.
  const addition = gitLab.hasInclude
    ? ['Add this to the list under its `include`:', ...include.slice(1)]
    : ['Add this to it:', ...include.map((line) => `  ${line}`)];
  const advice = taken(pipeline) && include.length > 1 ? ['', ...addition] : [];
  return [writeIfMissing(pipeline, `${include.join('\n')}\n`), ...advice];
}

/** What a workflow runs on a fresh machine. */
const CI_INSTALL: Record<ManagerName, string> = {
  npm: 'npm ci',
  pnpm: 'corepack enable && pnpm install --frozen-lockfile',
  yarn: 'yarn install --frozen-lockfile',
  berry: 'corepack enable && yarn install --immutable',
  bun: 'npm install --global bun && bun install --frozen-lockfile',
};

/** What a CI workflow must know about the repository around a project. */
export interface Repository {
  top: string;
  /** From `top`; empty for `top` itself. */
  projectDir: string;
  installDir: string;
  packageManager: { install: string; add: string };
  /** From the project's folder. */
  command: OwnCommand;
  hasTestArchitect: boolean;
  usesGitLab: boolean;
  gitLab: GitLabPipeline;
}

export async function inspectRepository(root: string): Promise<Repository> {
  const [toplevel, remote] = await Promise.all([
    gitText(root, ['rev-parse', '--show-toplevel']),
    gitText(root, ['remote', 'get-url', 'origin']),
  ]);
  const top = toplevel ? realpathSync.native(toplevel) : root;
  const { name, dir, locked } = findPackageManager(root);
  return {
    top,
    projectDir: projectPath(top, root),
    installDir: isInside(top, dir) ? projectPath(top, dir) : '',
    packageManager: { install: name === 'npm' && !locked ? 'npm install' : CI_INSTALL[name], add: ADD_COMMAND[name] },
    command: ownCommand(root, { from: root, afterInstall: true }),
    hasTestArchitect: ownHome(root) !== undefined,
    usesGitLab:
      existsSync(path.join(top, PIPELINE_FILE)) ||
      /^(\w+:\/\/)?[^/:]*gitlab/.test(remote?.replace(/\/\/[^/]*@/, '//') ?? ''),
    gitLab: readGitLabPipeline(top),
  };
}

export type CiSystem = 'github' | 'gitlab';
export type WorkflowKind = 'pull-request' | 'nightly';

const TEMPLATE_INSTALL = 'npm ci';
const MERGE_REQUEST_RULES = [{ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' }];

/** The template, fitted to the repository's package manager and pipeline, and to a project in a subfolder. */
export function workflowText(ci: CiSystem, kind: WorkflowKind, repository: Repository): string {
  const document = parseDocument(readFileSync(path.join(OWN_ROOT, 'templates', ci, `${kind}.yml`), 'utf8'));
  (ci === 'github' ? fitGitHub : fitGitLab)(document, repository);
  fitCommands(document, repository);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, singleQuote: true });
}

function fitCommands(document: Document, { command }: Repository): void {
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== 'string' || !node.value.startsWith(`${OWN_BIN} `)) return;
      const args = node.value.slice(OWN_BIN.length);
      node.value = (args.startsWith(' -') ? command.review : command.start) + args;
    },
  });
}

function fitGitHub(document: Document, { projectDir, installDir, packageManager }: Repository): void {
  visit(document, {
    Map(_, step) {
      const run = step.get('run');
      if (typeof run !== 'string') return;
      const dir = run === TEMPLATE_INSTALL ? installDir : projectDir;
      if (run === TEMPLATE_INSTALL) step.set('run', packageManager.install);
      if (dir !== '') step.set('working-directory', dir);
    },
  });
}

function fitGitLab(document: Document, { projectDir, installDir, packageManager, gitLab }: Repository): void {
  const enter = (dir: string): string => `cd "$CI_PROJECT_DIR"/${shellWord(dir)}`;
  const script = [
    ...(installDir === '' ? [] : [enter(installDir)]),
    packageManager.install,
    ...(projectDir === installDir ? [] : [enter(projectDir)]),
  ];
  visit(document, {
    Map(_, job) {
      if (!job.has('before_script')) return;
      job.set('before_script', document.createNode(script));
      if (gitLab.stage !== undefined) job.set('stage', gitLab.stage);
      // GitLab decides a merge request by its own pipeline when it has one, and ignores the branch's.
      if (gitLab.hasMergeRequestPipelines && job.delete('except')) job.set('rules', MERGE_REQUEST_RULES);
    },
  });
}
