// The code that the base reviewed stays under review, however a change leaves it out.
import fs from 'node:fs';
import path from 'node:path';
import type { Project, SuiteInfo } from '../../model/project.js';
import { discoverProject, surveyProject, type DiscoverOptions, type Survey } from '../../project/discover.js';
import { globMatcher } from '../../project/globs.js';
import { reachable } from '../../project/imports/graph.js';
import { generatedReason } from '../../project/layout/generated.js';
import { hasInSourceTests, isCodeOrComponent, looksLikeTest, withoutComments } from '../../project/layout/names.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';
import { byText, folderOf } from '../../project/paths.js';
import { ONCE_MERGED, scopeLoosenings, widened, type BaseRules } from './base-rules.js';
import { pathsOf, pathToday, type Diff } from './diff.js';
import { readModules } from './modules.js';
import { isManifest, isRunnerConfig, isSetting } from './settings.js';

const FILES_NAMED = 5;

/** What the framework says of itself at the base; null when it does not start there. */
export type AskBase = () => Promise<SuiteInfo | null>;

/** Discovers the project, with the sources that its base would review among them. */
export async function holdSources(options: DiscoverOptions, base: BaseRules, askBase?: AskBase): Promise<Project> {
  const { diff, config } = base;
  const head = await surveyProject(options);
  const project = await discoverProject(options, head);
  const info =
    options.info &&
    (askBase && mayConfigureOtherwise(base, project, options.info) ? await askBase() : infoAtBase(options.info, diff));
  const before = await surveyProject({ ...options, config, info, changes: diff.baseOverlay });

  const [reviewed, reviewedBefore] = [reviewedIn(head), reviewedIn(before)];
  const isLeftOut = (file: string): boolean =>
    !reviewed.has(file) &&
    (!head.tests.includes(file) || hasInSourceTests(head.tree.read(file))) &&
    isReadable(head, file);
  const heirs = new Map([...reviewedBefore].map((was) => [was, pathToday(diff, was)]));
  const dropped = [...heirs.values()].filter((now) => now !== null).filter(isLeftOut);
  const refuges = takingInCode(diff, before, reviewedBefore, head, reviewed).filter(isLeftOut);
  const sources = [...new Set([...dropped, ...refuges])].sort(byText);

  const [wasCore, isCore] = [globMatcher(config.core), globMatcher(options.config.core)];
  const core = [...heirs].flatMap(([was, now]) => (now !== null && wasCore(was) && !isCore(now) ? now : []));
  const unseen = (await newlyExcluded(options, base, before, head)).filter((file) => !sources.includes(file));
  const withCause = (file: string): string => {
    const { was = file } = diff.files.find(({ now }) => now === file) ?? {};
    const moved = was !== null && was !== file ? `moved from ${was}` : undefined;
    const cause = moved ?? generatedReason(file, head.tree.read(file) ?? '');
    return cause ? `${file} (${cause})` : file;
  };
  const loosenings = [
    ...(options.config.sources === null ? coverageLoosenings(before, head) : []),
    ...saidOf(sources.map(withCause), (files) => `This change takes ${files} out of review. ${ONCE_MERGED}`),
    ...saidOf(core, (files) => `This change takes ${files} out of "core". ${ONCE_MERGED}`),
    ...saidOf(unseen.map(withCause), (files) => `This change adds code and leaves it out of review: ${files}.`),
  ];
  const held = { sources, core, stryker: base.stryker, loosenings };
  return { ...(sources.length > 0 ? await discoverProject({ ...options, kept: sources }) : project), held };
}

function reviewedIn({ product, tree }: Survey): Set<string> {
  return new Set(product.filter((file) => generatedReason(file, tree.read(file) ?? '') === undefined));
}

/** From the disk, since git may have been told to ignore it. */
function isReadable({ tree }: Survey, file: string): boolean {
  const stats = fs.lstatSync(path.join(tree.root, file), { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && stats.size <= MAX_FILE_BYTES;
}

/** Whether the framework may have had other coverage settings or setup files at the base. */
function mayConfigureOtherwise({ diff, config }: BaseRules, project: Project, info: SuiteInfo): boolean {
  if (
    config.vitestConfig !== project.config.vitestConfig ||
    config.jestConfig !== project.config.jestConfig ||
    config.testScript !== project.config.testScript ||
    diff.outside.length > 0
  )
    return true;
  const changed = diff.files.flatMap(pathsOf).filter((file) => !diff.inert?.includes(file));
  const moduleOf = readModules(project);
  const configs = info.supportFiles.filter((file) => isSetting(file) || file === project.testSetup.configFile);
  const names = changed.filter((file) => !isCodeOrComponent(file)).map((file) => path.posix.basename(file));
  return (
    changed.some(isRunnerConfig) ||
    // The flags of a script are settings too.
    (project.testSetup.script !== undefined && changed.some(isManifest)) ||
    [...reachable(configs, (file) => moduleOf(file).imports)].some(
      (file) => changed.includes(file) || names.some((name) => project.texts[file]?.includes(name)),
    )
  );
}

/** Under the same config, the base differs only in the test files that were added, moved or deleted. */
function infoAtBase(info: SuiteInfo, { files, baseOverlay }: Diff): SuiteInfo {
  const displaced = files.filter(({ now, was }) => now !== was);
  const gone = displaced.flatMap(({ was }) =>
    was !== null && looksLikeTest(was, (file) => baseOverlay.get(file) ?? null) ? { file: was, project: '' } : [],
  );
  const kept = info.testFiles.filter(({ file }) => !displaced.some(({ now }) => now === file));
  return { ...info, testFiles: [...kept, ...gone] };
}

/** The files that gain the lines which reviewed code loses. Git sees no move when only some functions go, or one file becomes three. */
function takingInCode(
  diff: Diff,
  before: Survey,
  wasReviewed: Set<string>,
  head: Survey,
  reviewed: Set<string>,
): string[] {
  const linesIn = ({ tree }: Survey, file: string | null): string[] =>
    withoutComments((file !== null && tree.read(file)) || '')
      .split('\n')
      .map((line) => line.replace(/^\s*export\b|[\s;'"]/g, ''))
      .filter((line) => line.length > 10 && !/^import|^[{*].*from/.test(line));
  const kept = new Set(diff.files.flatMap(({ now }) => (reviewed.has(now ?? '') ? linesIn(head, now) : [])));
  const lost = new Set(
    diff.files
      .flatMap(({ was }) => (wasReviewed.has(was ?? '') ? linesIn(before, was) : []))
      .filter((line) => !kept.has(line)),
  );
  return diff.files.flatMap(({ now, was }) => {
    // What only tests use is no product any more.
    if (now === null || !isCodeOrComponent(now) || lost.size === 0 || !head.production.has(now)) return [];
    const old = new Set(linesIn(before, was));
    const gained = linesIn(head, now).filter((line) => !old.has(line));
    const taken = new Set(gained.filter((line) => lost.has(line))).size;
    return taken >= 3 || (taken > 0 && taken * 2 >= Math.min(gained.length, lost.size)) ? now : [];
  });
}

/** New files that the base's settings would review and today's do not, and those that excuse themselves by a header or a name. */
async function newlyExcluded(
  options: DiscoverOptions,
  { diff, config }: BaseRules,
  before: Survey,
  head: Survey,
): Promise<string[]> {
  const added = diff.files.flatMap(({ now, was }) => (now !== null && was === null ? now : []));
  const excusedFolders = new Set(before.product.filter((file) => generatedReason(file, '')).map(folderOf));
  const excused = added.filter(
    (file) =>
      head.product.includes(file) &&
      (generatedReason(file, '')
        ? !excusedFolders.has(folderOf(file))
        : generatedReason(file, head.tree.read(file) ?? '')),
  );
  const others = added.filter((file) => isCodeOrComponent(file) && ![...head.product, ...head.tests].includes(file));
  if (others.length === 0) return excused;
  const { product } = await surveyProject({ ...options, config, coverage: before.coverage });
  return [...excused, ...others.filter((file) => product.includes(file))].sort(byText);
}

function coverageLoosenings(base: Survey, head: Survey): string[] {
  const orAll = (globs: string[]): string[] => (globs.length > 0 ? globs : ['**']);
  return head.coverage.flatMap((now) => {
    const before = base.coverage.find(({ dir }) => dir === now.dir) ?? { include: [], exclude: [] };
    return [
      ...scopeLoosenings('"coverage.exclude"', widened(before.exclude, now.exclude).filter(isAboutCode)),
      ...scopeLoosenings('"coverage.include"', widened(orAll(now.include), orAll(before.include))),
    ];
  });
}

/** A framework adds its own config, setup files and tests to what coverage leaves out. */
function isAboutCode(glob: string): boolean {
  return !isSetting(glob) && !/\b(tests?|specs?|setup|node_modules)\b/i.test(glob);
}

function saidOf(files: string[], sentence: (files: string) => string): string[] {
  const more = files.length > FILES_NAMED ? ` and ${files.length - FILES_NAMED} more` : '';
  return files.length > 0 ? [sentence(files.slice(0, FILES_NAMED).join(', ') + more)] : [];
}
