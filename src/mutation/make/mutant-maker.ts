import type { LineRange } from '../../model/evidence.js';
import type { Mutant } from '../../model/mutant.js';
import type { SourceFacts, Waiver } from '../../model/source.js';
import type { Syntax } from '../../syntax/syntax.js';
import type { StrykerDiscovery } from '../stryker/discovery.js';
import { readStrykerSettings } from '../stryker/project-settings.js';
import { strykerDrafts } from '../stryker/stryker-drafts.js';
import { applyMutators } from './apply-mutators.js';
import { finishDrafts, type Draft } from './draft.js';
import { ignoredReason } from './ignored.js';

/** Enough to show in the report that a generated file was passed over, and why. */
const LISTED_PER_GENERATED_FILE = 20;

export interface MutantMaker {
  notices: string[];
  tsMorph(sources: SourceFacts[]): Mutant[];
  /** Without `lines`, whole files. Leaves out what equals a ts-morph mutant. */
  stryker(sources: SourceFacts[], lines?: (source: SourceFacts) => LineRange[]): Promise<Mutant[]>;
}

export function createMutantMaker(syntax: Syntax, waivers: Waiver[], discovery: () => StrykerDiscovery): MutantMaker {
  const notices: string[] = [];
  const drafts = new Map<string, Draft[]>();

  function ownDrafts(file: string): Draft[] {
    if (!drafts.has(file)) drafts.set(file, applyMutators(syntax.sourceFile(file), syntax.project.config.mutators));
    return drafts.get(file)!;
  }

  function finish(file: string, made: Draft[], otherReason: (mutant: Mutant) => string | undefined): Mutant[] {
    const sourceFile = syntax.sourceFile(file).compilerNode;
    return finishDrafts(file, sourceFile, made).map((mutant) => {
      const ignoredBecause = otherReason(mutant) ?? ignoredReason(sourceFile, waivers, mutant);
      return ignoredBecause === undefined ? mutant : { ...mutant, ignoredBecause };
    });
  }

  return {
    notices,
    tsMorph: (sources) =>
      sources.flatMap(({ file, ignoredBecause }) =>
        finish(
          file,
          ownDrafts(file).slice(0, ignoredBecause ? LISTED_PER_GENERATED_FILE : undefined),
          () => ignoredBecause,
        ),
      ),
    async stryker(sources, lines) {
      const settings = await readStrykerSettings(syntax.project.root, notices);
      const requests = sources
        .filter(({ file, ignoredBecause }) => !ignoredBecause && settings.mutates(file))
        .map((source) => ({
          file: source.file,
          text: syntax.sourceFile(source.file).compilerNode.text,
          lines: lines?.(source),
        }))
        .filter((request) => request.lines?.length !== 0);
      if (requests.length === 0) return [];
      const found = await discovery().discover(requests, notices);
      return [...found].flatMap(([file, discovered]) =>
        finish(file, strykerDrafts(syntax.sourceFile(file).compilerNode, discovered, ownDrafts(file)), ({ mutator }) =>
          settings.excludedMutations.includes(mutator) ? 'excluded by the Stryker config' : undefined,
        ).filter(({ line }) => settings.mutates(file, line)),
      );
    },
  };
}
