import type { Project } from '../../model/project.js';
import { BASELINE_FILE } from '../../project/baseline-file.js';
import { reachable } from '../../project/imports/graph.js';
import { isCodeOrComponent } from '../../project/layout/names.js';
import { pathsOf, type Diff } from './diff.js';
import { readModules, type Module } from './modules.js';
import { isSetting } from './settings.js';

const NO_TEST_READS =
  /^\.(github|gitlab|circleci|vscode|idea|husky|changeset)\/|^\.(gitlab-ci\.yml|gitignore|gitattributes|editorconfig)$/;

/** The test files whose result the change can alter. When in doubt, a file is among them. */
export function relevantTests({ diff, project }: { diff: Diff; project: Project }): string[] {
  return diff.outside.length > 0 ? project.tests : testsDependingOn(diff.files.flatMap(pathsOf), project, diff.inert);
}

/** The files in `inert` bear only on the tests that read them, though they have the name of a setting. */
export function testsDependingOn(files: string[], project: Project, inert: string[] = []): string[] {
  const changed = new Set(
    files.filter((file) => file !== BASELINE_FILE && !NO_TEST_READS.test(file)).map(testOfSnapshot),
  );
  if (changed.size === 0) return [];
  // Vitest finds what is in `__mocks__` by its name alone.
  if ([...changed].some((file) => (isSetting(file) && !inert.includes(file)) || /(^|\/)__mocks__\//.test(file)))
    return project.tests;

  const moduleOf = readModules(project);
  const sources = new Set(project.sources);
  const tests = new Set(project.tests);
  const beyondTests = [...changed].filter((file) => sources.has(file) || !tests.has(file));
  const hasData = beyondTests.some((file) => !isCodeOrComponent(file));
  const hasSource = beyondTests.some((file) => sources.has(file));
  const mayUseChange = (file: string, { loadsUnseen, readsFiles }: Module): boolean =>
    changed.has(file) ||
    (beyondTests.length > 0 && (loadsUnseen || (readsFiles && (hasData || !hasSource || !sources.has(file)))));
  const closureOf = (starts: string[]): Set<string> => reachable(starts, (file) => moduleOf(file).imports);
  const isAffected = (starts: string[]): boolean =>
    [...closureOf(starts)].some((file) => mayUseChange(file, moduleOf(file)));

  const imported = closureOf(project.tests);
  const setup = project.support.filter((file) => !imported.has(file) || /setup/i.test(file));
  // A config that reads package.json for a version does not make every test depend on every source.
  const isSetupAffected = [...closureOf(setup)].some((file) =>
    mayUseChange(file, { ...moduleOf(file), readsFiles: hasData && moduleOf(file).readsFiles }),
  );
  return isSetupAffected ? project.tests : project.tests.filter((test) => isAffected([test]));
}

export function testOfSnapshot(file: string): string {
  return file.replace(/(^|\/)__snapshots__\/([^/]+\.[cm]?[jt]sx?)\.snap$/, '$1$2');
}
