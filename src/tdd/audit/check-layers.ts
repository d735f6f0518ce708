import type { TestFileRun } from '../../model/run.js';
import type { Layer } from '../../model/test-facts.js';
import { dependenciesOf, readManifest } from '../../project/manifest.js';
import type { ParsedProject } from '../../review/load-project.js';
import { subjectsOf } from '../imports.js';
import { listed } from '../words.js';
import type { Audit, AuditFinding } from './audit-result.js';

const TOOLS: Record<Layer, RegExp> = {
  unit: /^vitest$/,
  integration: /^(?:@testing-library\/(?!jest-dom)|@vue\/test-utils$|vitest-browser-|supertest$|testcontainers$)/,
  e2e: /^(?:@playwright\/test|playwright|cypress|puppeteer|webdriverio)$/,
};

/** Step B. A file that Vitest does not run is `unknown`, unless it imports a browser driver. */
export function checkLayers(
  files: string[],
  sources: string[],
  runs: TestFileRun[],
  reading: ParsedProject,
  textOf: (file: string) => string,
): { layers: Audit['layers']; findings: AuditFinding[] } {
  const { project, testFiles } = reading;
  const installed = dependenciesOf(readManifest(project.root));
  const toolsOf = (layer: Layer) =>
    [...new Set([...installed, ...(runs.length > 0 ? ['vitest'] : [])])].filter((name) => TOOLS[layer].test(name));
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
    if (facts && layer.tools.length === 0) layer.tools.push('vitest');
  }

  const higherTools = [...toolsOf('integration'), ...toolsOf('e2e')];
  const higherTests = testFiles.filter(({ layer }) => layer !== 'unit').map(({ file }) => file);
  const reached = new Set([
    ...runs.filter(({ file }) => higherTests.includes(file)).flatMap(({ loaded }) => loaded),
    ...higherTests.flatMap((test) => subjectsOf(project, test)),
  ]);
  // Logic is critical when the config calls it core or, where it names no core, when it can fail.
  const isCritical = ({ isCore, sites }: ParsedProject['sources'][number]) =>
    project.config.core.length > 0 ? isCore : sites.some(({ kind }) => kind === 'error');
  const unitOnly =
    higherTools.length > 0 && layers.e2e.files === 0
      ? reading.sources.filter(
          (source) => sources.includes(source.file) && isCritical(source) && !reached.has(source.file),
        )
      : [];
  const message = `Its critical logic has only unit tests, though the project has ${listed(higherTools)}.`;
  return {
    layers,
    findings: unitOnly.map(({ file }) => ({
      step: 'B',
      severity: 'SUGGESTION',
      task: null,
      file_path: file,
      line_number: null,
      message,
    })),
  };
}
