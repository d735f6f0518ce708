import { readFileSync } from 'node:fs';
import path from 'node:path';
import { type Document, parseDocument, visit } from 'yaml';
import { OWN_BIN, shellWord } from '../model/shell.js';
import { OWN_ROOT } from '../project/own-package.js';
import type { Repository } from './init-repository.js';

export type CiSystem = 'github' | 'gitlab';
export type WorkflowKind = 'pull-request' | 'nightly';

const TEMPLATE_INSTALL = 'npm ci';

/** The template, fitted to the repository's package manager and to a project in a subfolder. */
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

function fitGitLab(document: Document, { projectDir, installDir, packageManager }: Repository): void {
  const enter = (dir: string): string => `cd "$CI_PROJECT_DIR"/${shellWord(dir)}`;
  const script = [
    ...(installDir === '' ? [] : [enter(installDir)]),
    packageManager.install,
    ...(projectDir === installDir ? [] : [enter(projectDir)]),
  ];
  visit(document, {
    Map(_, job) {
      if (job.has('before_script')) job.set('before_script', document.createNode(script));
    },
  });
}
