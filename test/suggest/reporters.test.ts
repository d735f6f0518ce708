import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RUN_FRAMEWORKS } from '../../src/frameworks/conventions.js';
import { builtModule } from '../../src/project/own-package.js';
import { REPORTERS } from '../../src/search/worker/traps.js';

test('every module whose reports may pass the traps exists under that path', () => {
  const reporters = [...REPORTERS, ...RUN_FRAMEWORKS.flatMap(({ suggest }) => suggest.reporters)];

  expect(reporters.filter((module) => !existsSync(builtModule(module)))).toEqual([]);
});
