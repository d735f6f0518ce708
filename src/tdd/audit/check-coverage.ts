import { BROWSER_PACKAGES, conventionsOf, oneOf, FRAMEWORKS } from '../../frameworks/conventions.js';
import type { LineRange } from '../../model/evidence.js';
import type { Coverage, Ratio, TestFileRun } from '../../model/run.js';
import type { Layer } from '../../model/test-facts.js';
import { dependenciesOf, readManifest } from '../../project/manifest.js';
import type { ParsedProject } from '../../review/load-project.js';
import { subjectsOf } from '../imports.js';
import { listed } from '../words.js';
import type { Audit, AuditFinding, FileCoverage } from './audit-result.js';

const EXCELLENT = 95;
const ACCEPTABLE = 80;

/** Rounded down, so that 79.99% is not shown as the 80% it misses. */
export function percentOf({ covered, total }: Ratio): number | null {
  return total === 0 ? null : Math.floor((covered * 1000) / total) / 10;
}

function toRanges(lines: number[]): LineRange[] {
  const ranges: LineRange[] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && line <= last[1] + 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

export function rangesText(ranges: LineRange[]): string {
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
}

/** Step D. Low coverage only ever warns. */
export function checkCoverage(
  coverage: Coverage,
  changed: string[],
): { files: FileCoverage[]; findings: AuditFinding[] } {
  const files = changed.flatMap((file_path): FileCoverage[] => {
    const file = coverage.files[file_path];
    if (!file) return [];
    const lines = percentOf(file.lines);
    const rating = (lines ?? 100) >= EXCELLENT ? 'Excellent' : (lines ?? 100) >= ACCEPTABLE ? 'Acceptable' : 'Low';
    return [{ file_path, lines, branches: percentOf(file.branches), uncovered: toRanges(file.uncoveredLines), rating }];
  });
  const findings = files
    .filter(({ rating }) => rating === 'Low')
    .map(({ file_path, lines, uncovered }): AuditFinding => {
      const message = `Tests run ${lines}% of its lines, under ${ACCEPTABLE}%. Not run: ${rangesText(uncovered)}.`;
      return { step: 'D', severity: 'WARNING', task: null, file_path, line_number: uncovered[0]?.[0] ?? null, message };
    });
  return { files, findings };
}

const TOOLS: Record<Layer, RegExp> = {
  unit: new RegExp(`^${oneOf(FRAMEWORKS.map(({ name }) => name))}$`),
  integration: new RegExp(
    `^(?:@testing-library/(?!jest-dom)|@vue/test-utils$|${oneOf(BROWSER_PACKAGES)}|supertest$|testcontainers$)`,
  ),
  e2e: /^(?:@playwright\/test|playwright|cypress|puppeteer|webdriverio)$/,
};

/** Step B. A file that the framework does not run is `unknown`, unless it imports a browser driver. */
export function checkLayers(
  files: string[],
  sources: string[],
  runs: TestFileRun[],
  reading: ParsedProject,
  textOf: (file: string) => string,
): { layers: Audit['layers']; findings: AuditFinding[] } {
  const { project, testFiles } = reading;
  const framework = conventionsOf(project.testSetup).name;
  const installed = dependenciesOf(readManifest(project.root));
  const toolsOf = (layer: Layer) =>
    [...new Set([...installed, ...(runs.length > 0 ? [framework] : [])])].filter((name) => TOOLS[layer].test(name));
  const empty = (tools: string[]) => ({ tests: 0, files: 0, tools });
  const layers: Audit['layers'] = {
    unit: empty(toolsOf('unit')),
    integration: empty(toolsOf('integration')),
    e2e: empty(toolsOf('e2e')),
    unknown: empty([]),
  };
  for (const file of files) {
    const facts = testFiles.find((each) => each.file === file);
    const layer =
      layers[
        facts?.layer ?? (/['"](?:@playwright\/test|cypress)['"]|\bcy\.visit\(/.test(textOf(file)) ? 'e2e' : 'unknown')
      ];
    layer.files++;
    layer.tests += runs.find((run) => run.file === file)?.tests.length ?? facts?.tests.length ?? 0;
    if (facts && layer.tools.length === 0) layer.tools.push(framework);
  }

  const higherTools = [...toolsOf('integration'), ...toolsOf('e2e')];
  const canGoHigher = higherTools.length > 0 && layers.e2e.files === 0;
  const message = `Its critical logic has only unit tests, though the project has ${listed(higherTools)}.`;
  const findings = (canGoHigher ? criticalWithUnitTestsOnly(sources, runs, reading) : []).map(
    (file_path): AuditFinding => ({
      step: 'B',
      severity: 'SUGGESTION',
      task: null,
      file_path,
      line_number: null,
      message,
    }),
  );
  return { layers, findings };
}

function criticalWithUnitTestsOnly(
  files: string[],
  runs: TestFileRun[],
  { project, testFiles, sources }: ParsedProject,
): string[] {
  const higherTests = testFiles.filter(({ layer }) => layer !== 'unit').map(({ file }) => file);
  const reached = new Set([
    ...runs.filter(({ file }) => higherTests.includes(file)).flatMap(({ loaded }) => loaded),
    ...higherTests.flatMap((test) => subjectsOf(project, test)),
  ]);
  // Logic is critical when the config calls it core or, where it names no core, when it can fail.
  const isCritical = ({ isCore, sites }: ParsedProject['sources'][number]) =>
    project.config.core.length > 0 ? isCore : sites.some(({ kind }) => kind === 'error');
  return sources
    .filter((source) => files.includes(source.file) && isCritical(source) && !reached.has(source.file))
    .map(({ file }) => file);
}
