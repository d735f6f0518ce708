import { DEFAULT_FRAMEWORK } from '../frameworks/conventions.js';
import { rounded, sum } from '../model/collections.js';
import type { Family } from '../model/mutant.js';
import type { Suite } from '../model/review.js';
import type { Ratio } from '../model/run.js';
import type { Layer } from '../model/test-facts.js';
import { isIneffective } from '../rules/evidence/observations.js';
import { isDetected } from '../rules/evidence/verdicts.js';
import type { Area } from './area.js';
import { isSpotCheck, judgedShare, marginOf, weightOf } from './sample.js';

export function percentOf(ratio: Ratio | undefined): number | null {
  return ratio && ratio.total > 0 ? rounded((ratio.covered / ratio.total) * 100, 1) : null;
}

export function summariseSuite(area: Area): Suite {
  const { evidence, sources } = area.observed;
  const { run } = evidence;
  const ran = run?.files.flatMap((file) => file.tests) ?? [];
  const files = new Set((run?.files ?? evidence.testFiles.filter(({ isHelper }) => !isHelper)).map(({ file }) => file));
  const used = evidence.testFiles
    .filter(({ usedBy }) => usedBy?.some((each) => files.has(each)))
    .map(({ file }) => file);
  const written = [...area.observed.tests.values()].filter(({ file }) => files.has(file) || used.includes(file));
  const tests = run ? ran : written;
  const layerOf = new Map(evidence.testFiles.map(({ file, layer }) => [file, layer]));
  const inLayer = (layer: Layer): Suite['layers'][Layer] => ({
    files: [...files].filter((file) => (layerOf.get(file) ?? 'unit') === layer).length,
    tests: tests.filter(({ file }) => (layerOf.get(file) ?? 'unit') === layer).length,
  });
  return {
    test_files: files.size,
    tests: tests.length,
    passed: ran.filter((test) => test.state === 'passed').length,
    failed: ran.filter((test) => test.state === 'failed').length,
    skipped: (run ? ran.filter((test) => test.state === 'skipped') : written.filter((test) => test.kind === 'skipped'))
      .length,
    effective: written.filter((test) => test.kind === 'effective').length,
    ineffective: written.filter(isIneffective).length,
    type_tests: written.filter((test) => test.kind === 'type').length,
    source_files: sources.length,
    coverage: coverageOf(area),
    layers: { unit: inLayer('unit'), integration: inLayer('integration'), e2e: inLayer('e2e') },
    ...mutationScore(area),
    runner: run?.runners[0] ?? null,
    runners: run?.runners ?? [],
    vitest_version:
      run?.runners.flatMap(({ name, version }) => (name === DEFAULT_FRAMEWORK.name ? version : [])).join(', ') || null,
  };
}

/** A narrowed review runs only some tests, so only the figures of its own files mean anything. */
function coverageOf({ observed: { evidence, scope }, holds }: Area): Suite['coverage'] {
  if (!evidence.run) return null;
  const { source, lines, branches, files } = evidence.run.coverage;
  if (!evidence.change && !evidence.only) return { source, lines: percentOf(lines), branches: percentOf(branches) };
  const own = Object.entries(files)
    .filter(([file]) => holds(file) && scope.hasFile(file))
    .map(([, figures]) => figures);
  const percentIn = (kind: 'lines' | 'branches'): number | null =>
    percentOf({ covered: sum(own, (file) => file[kind].covered), total: sum(own, (file) => file[kind].total) });
  return own.length === 0 ? null : { source, lines: percentIn('lines'), branches: percentIn('branches') };
}

/** By what a plain run of the tests would say: credit changes points, not this figure. */
function mutationScore({ observed: { evidence }, mutants }: Area): Pick<Suite, 'mutation_score' | 'mutation_margin'> {
  if (mutants.length === 0 || evidence.only?.mutant !== undefined)
    return { mutation_score: null, mutation_margin: null };
  const rate = weightOf(mutants.filter(isDetected)) / weightOf(mutants);
  const families = new Set<Family>(mutants.map((mutant) => mutant.family));
  const margin = marginOf(
    rate,
    mutants.map((mutant) => mutant.weight),
    judgedShare(evidence, ...families),
  );
  return {
    mutation_score: rounded(rate * 100, 1),
    mutation_margin: isSpotCheck(evidence) ? null : rounded(margin * 100, 1),
  };
}
