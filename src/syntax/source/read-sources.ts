import type { Project } from '../../model/project.js';
import type { SourceFacts } from '../../model/source.js';
import { globMatcher } from '../../project/globs.js';
import { readImports } from '../../project/imports/graph.js';
import { firstSyntaxError } from '../syntax-errors.js';
import type { Syntax } from '../syntax.js';
import { outlineOf, type OutlinedFunction } from './outline.js';

const CORE_FACTOR = 4;
const PUBLIC_FACTOR = 1.25;

function countImporters(project: Project): Map<string, number> {
  const importers = new Map<string, number>();
  for (const file of project.sources) {
    const { imports, inComments } = readImports(file, project.texts[file]!);
    // Plain JavaScript imports its types in comments.
    const specifiers = [
      ...imports.flatMap(({ kind, specifier }) => (kind === 'mention' ? [] : specifier)),
      ...inComments,
    ];
    for (const target of new Set(specifiers.map((specifier) => project.resolveImport(file, specifier))))
      if (target !== null) importers.set(target, (importers.get(target) ?? 0) + 1);
  }
  return importers;
}

function criticality({ decisions, validations, facts }: OutlinedFunction, importers: number, isCore: boolean): number {
  const reliance =
    (1 + Math.log2(1 + importers) / 4) * (facts.isPublic ? PUBLIC_FACTOR : 1) * (isCore ? CORE_FACTOR : 1);
  return Math.round((1 + decisions + validations) * reliance * 100) / 100;
}

/** The functions and sites of every source that parses. */
export function readSources(syntax: Syntax): SourceFacts[] {
  const { project } = syntax;
  const importers = countImporters(project);
  const matchesCore = globMatcher(project.config.core);
  return project.sources.flatMap((file): SourceFacts[] => {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    if (firstSyntaxError(sourceFile)) return [];
    const isCore = matchesCore(file);
    const ignoredBecause = generatedReason(file, sourceFile.text);
    if (ignoredBecause) return [{ file, isCore, logic: 0, functions: [], sites: [], ignoredBecause }];
    const outline = outlineOf(sourceFile);
    const functions = outline.functions.map((each) => ({
      ...each.facts,
      criticality: criticality(each, importers.get(file) ?? 0, isCore),
    }));
    return [
      {
        file,
        isCore,
        logic: functions.length + outline.decisions,
        functions,
        sites: outline.sites.map(({ facts }) => facts),
      },
    ];
  });
}

const VENDORED_PATH = /(^|\/)(vendored|third[-_]party)\/|(^|^src\/|^lib\/)vendor\/|\.min\.[cm]?js$/;
const GENERATED_PATH = /(^|\/)(__generated__|generated)\/|[._](generated|gen|pb)\.[cm]?[jt]sx?$/;
const GENERATED_NOTE =
  /@generated\b|\bdo not (edit|modify) (this file|manually|by hand|directly)|\bdo not (edit|modify)\W*$|\b(file|code) (is|was|has been) (auto-?|automatically )?generated|^\W*(auto-?generated|(code |automatically )?generated (by|code|file|from))/im;
const LEADING_COMMENTS = /^(?:\s+|#!.*|\/\/.*|\/\*[^]*?\*\/)*/;
const MINIFIED_LINE_LENGTH = 1000;

/** Why a file is not the project's own handwritten code, if it is not. */
export function generatedReason(file: string, text: string): string | undefined {
  if (VENDORED_PATH.test(file)) return 'vendored code';
  if (GENERATED_PATH.test(file) || GENERATED_NOTE.test(headerOf(text))) return 'generated code';
  return text.length / text.split('\n').length > MINIFIED_LINE_LENGTH ? 'minified code' : undefined;
}

/** The comments that open the file, without one that documents its first declaration. */
function headerOf(text: string): string {
  const opening = text.slice(0, 4000);
  const comments = LEADING_COMMENTS.exec(opening)![0];
  const documentsCode =
    /\*\/[ \t]*\r?\n?$/.test(comments) && /^(export |async )*(function|class)\b/.test(opening.slice(comments.length));
  return documentsCode && !comments.includes('@generated')
    ? comments.slice(0, Math.max(0, comments.lastIndexOf('/**')))
    : comments;
}
