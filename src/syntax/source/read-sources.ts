import { ts } from 'ts-morph';
import type { Project } from '../../model/project.js';
import type { SourceFacts } from '../../model/source.js';
import { globMatcher } from '../../project/globs.js';
import { readImports } from '../../project/imports/graph.js';
import { generatedReason } from '../../project/layout/generated.js';
import { firstSyntaxError } from '../syntax-errors.js';
import type { Syntax } from '../syntax.js';
import { outlineOf, type OutlinedFunction } from './outline.js';
import { defaultsThatImportersGive } from './unused-defaults.js';

const CORE_FACTOR = 4;
const PUBLIC_FACTOR = 1.25;
const ENTRY_NAME = /(^|\/)(index|main|mod)\.\w+$/;

/** Who imports each source, and which sources are passed on or loaded in a way that may offer all their exports to others. */
function readImporters(project: Project): { importers: Map<string, string[]>; passedOn: Set<string | null> } {
  const importers = new Map<string, string[]>();
  const passedOn = new Set<string | null>(project.sources.filter((file) => ENTRY_NAME.test(file)));
  for (const file of project.sources) {
    const { imports, inComments } = readImports(file, project.texts[file]!);
    // Plain JavaScript imports its types in comments.
    const specifiers = [
      ...imports.flatMap(({ kind, specifier }) => (kind === 'mention' ? [] : specifier)),
      ...inComments,
    ];
    for (const target of new Set(specifiers.map((specifier) => project.resolveImport(file, specifier))))
      if (target !== null) (importers.get(target) ?? importers.set(target, []).get(target)!).push(file);
    for (const { kind, specifier } of imports)
      if (kind === 're-export' || kind === 'dynamic') passedOn.add(project.resolveImport(file, specifier));
  }
  return { importers, passedOn };
}

function criticality({ decisions, validations, facts }: OutlinedFunction, importers: number, isCore: boolean): number {
  const reliance =
    (1 + Math.log2(1 + importers) / 4) * (facts.isPublic ? PUBLIC_FACTOR : 1) * (isCore ? CORE_FACTOR : 1);
  return Math.round((1 + decisions + validations) * reliance * 100) / 100;
}

/** The functions and sites of every source that parses. */
export function readSources(syntax: Syntax): SourceFacts[] {
  const { project } = syntax;
  const { importers, passedOn } = readImporters(project);
  const matchesCore = globMatcher(project.config.core);
  return project.sources.flatMap((file): SourceFacts[] => {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    if (firstSyntaxError(sourceFile) || syntax.tooDeep.has(file)) return [];
    const isCore = matchesCore(file) || project.held?.core.includes(file) === true;
    const ignoredBecause = project.held?.sources.includes(file) ? undefined : generatedReason(file, sourceFile.text);
    if (ignoredBecause) return [{ file, isCore, logic: 0, functions: [], sites: [], ignoredBecause }];
    const outline = outlineOf(sourceFile);
    const users = importers.get(file) ?? [];
    const callers = passedOn.has(file) || users.some((user) => syntax.tooDeep.has(user)) ? [] : users;
    const given = defaultsThatImportersGive(
      sourceFile,
      callers.map((user) => syntax.sourceFile(user).compilerNode),
    );
    const functions = outline.functions.map((each) => ({
      ...each.facts,
      criticality: criticality(each, users.length, isCore),
    }));
    return [
      {
        file,
        isCore,
        logic: functions.length + outline.decisions,
        functions,
        sites: outline.sites.map(({ facts, found }) =>
          found.shown && ts.isParameter(found.shown) && given.some(({ start }) => start === found.node.getStart())
            ? { ...facts, isAlwaysGiven: true }
            : facts,
        ),
      },
    ];
  });
}
