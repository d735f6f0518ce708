import fs from 'node:fs';
import path from 'node:path';
import type { LineRange } from '../../model/evidence.js';
import type { Project } from '../../model/project.js';
import {
  hasHelperName,
  hasInSourceTests,
  hasTestName,
  isCodeOrComponent,
  isTestMaterial,
} from '../../project/layout/names.js';
import { folderOf } from '../../project/paths.js';
import { readUserText } from '../../project/user-files.js';
import type { Syntax } from '../../syntax/syntax.js';
import { openBaseSyntax } from './base-syntax.js';
import { moduleStem, pathsOf, pathToday, type ChangedFile, type Diff } from './diff.js';
import { mayRedirect, redirects } from './redirects.js';
import { isRunnerConfig } from './settings.js';
import { editedTests, onlyGains, piecesOf, type Pieces } from './test-pieces.js';

export const WHOLE_FILE: LineRange[] = [[0, Infinity]];

/** What a change did that might leave the tests weaker. Paths and lines are those of the base. */
export interface Touched {
  /** For each test file, the lines of the tests that were removed or edited. */
  tests: Map<string, LineRange[]>;
  /** Helpers, fixtures, snapshots, mocks and configs. */
  supports: string[];
  /** Such a file changed beyond the project, or the tests are run in another way, so we cannot tell which tests it bears on. */
  bearsOnAll?: true;
}

/** Read from the text alone, so that a change which only adds tests, rows or assertions, or renames them, costs no run. */
export function findTouched(diff: Diff, today: Syntax, hasOtherConfig = false): Touched {
  const base = openBaseSyntax(diff, today.project);
  const { project } = today;
  const versionsOf = (was: string, now: string): [Pieces, Pieces] => [
    piecesOf(base.sourceFile(was).compilerNode, (specifier) => moduleToday(diff, project, was, specifier)),
    piecesOf(today.sourceFile(now).compilerNode, (specifier) => project.resolveImport(now, specifier) ?? specifier),
  ];
  const tests = new Map<string, LineRange[]>();
  const inSource = base.project.sources.filter((was) => hasInSourceTests(base.project.texts[was]!));
  for (const was of [...base.project.tests, ...inSource]) {
    const now = pathToday(diff, was);
    // Had it run at the base, only a changed config could have stopped it, and that is among the supports.
    if (now === was && !project.tests.includes(now) && !hasInSourceTests(base.project.texts[was]!)) continue;
    const lines = now !== null && project.tests.includes(now) ? editedTests(...versionsOf(was, now)) : WHOLE_FILE;
    if (lines.length > 0) tests.set(was, lines);
  }
  const hasOnlyGained = ({ now, was }: ChangedFile): boolean => {
    if (now === null || now !== was) return false;
    if (now.endsWith('.snap')) return keepsSnapshots(diff.baseOverlay.get(was), path.join(project.root, now));
    return was in base.project.texts && now in project.texts && onlyGains(...versionsOf(was, now));
  };
  const isRedirect = ({ now, was }: ChangedFile): boolean =>
    redirects((now ?? was)!, diff.baseOverlay.get(was ?? '') ?? '', () =>
      now === null ? '' : readUserText(path.join(project.root, now)),
    );
  const supports = diff.files.filter(
    (file) =>
      (!base.project.tests.includes(file.was ?? '') && isSupport(file, project) && !hasOnlyGained(file)) ||
      isRedirect(file),
  );
  const bearsOnAll =
    hasOtherConfig ||
    diff.outside.some(
      (file) =>
        !hasTestName(file) &&
        (isRunnerConfig(file) || mayRedirect(file) || hasHelperName(`${file}/`) || hasHelperName(file)),
    );
  return { tests, supports: supports.flatMap(pathsOf), ...(bearsOnAll && { bearsOnAll }) };
}

/** Today's path of what the base imported. */
function moduleToday(diff: Diff, project: Project, from: string, specifier: string): string {
  const wanted = specifier.startsWith('.') && moduleStem(path.posix.join(folderOf(from), specifier));
  const moved = diff.files.find(({ now, was }) => was !== null && now !== was && moduleStem(was) === wanted);
  return moved?.now ?? project.resolveImport(from, specifier) ?? specifier;
}

function keepsSnapshots(before: string | null | undefined, file: string): boolean {
  const entriesOf = (text: string): string[] => text.split(/^(?=exports\[`)/m).map((entry) => entry.trim());
  const old = entriesOf(before ?? '').slice(1);
  const kept = new Set(old.length > 0 ? entriesOf(fs.readFileSync(file, 'utf8')) : []);
  return old.length > 0 && old.every((entry) => kept.has(entry));
}

function isSupport({ now, was }: ChangedFile, project: Project): boolean {
  const file = was ?? now ?? '';
  if (project.sources.includes(now ?? '')) return false;
  if (isRunnerConfig(file) || /(^|\/)__mocks__\//.test(file)) return true;
  // Any other new file has an effect only through an old one that now names it.
  if (was === null) return false;
  if (project.support.includes(now ?? '') || hasHelperName(file) || isTestMaterial(file)) return true;
  const name = path.posix.basename(file);
  return (
    !isCodeOrComponent(file) &&
    name !== 'package.json' &&
    [...project.tests, ...project.support].some((test) => project.texts[test]?.includes(name))
  );
}
