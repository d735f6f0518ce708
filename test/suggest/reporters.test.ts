import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FRAMEWORKS } from '../../src/frameworks/conventions.js';
import { builtModule } from '../../src/project/own-package.js';
import { REPORTERS } from '../../src/search/worker/traps.js';

test('every module whose reports may pass the traps exists under that path', () => {
  const reporters = [...REPORTERS, ...FRAMEWORKS.flatMap(({ suggest }) => suggest.reporters)];

  expect(reporters.filter((module) => !existsSync(builtModule(module)))).toEqual([]);
});
