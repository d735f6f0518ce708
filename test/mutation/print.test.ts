import { expect, test } from 'vitest';
import { accessorName } from '../../src/mutation/instrument/print.js';
import { compile, prepare, probesFor } from './harness.js';

async function load(text) {
  const { instrumented } = await prepare({ 'a.js': text });
  const probes = probesFor(instrumented);
  const { result } = compile('a.js', instrumented.texts.get('a.js'))(probes);
  const { loaded, lines } = instrumented.sources.get('a.js');
  return {
    result,
    loads: probes.counts[loaded],
    lines: lines.map(([line, probe]) => `${line}×${probes.counts[probe]}`),
  };
}

const REPORT_STRICTNESS = 'exports.result = (function () { return this === undefined; })();';

test.for([
  ['is empty', '', undefined],
  ['ends in a comment', '// nothing yet', undefined],
  ['holds only a directive', '"use strict"', undefined],
  ['opens with a directive', `"use strict"\n${REPORT_STRICTNESS}`, true],
  ['has a string after its first statement', `let n; "use strict"; ${REPORT_STRICTNESS}`, false],
  [
    'has a directive in a function',
    'exports.result = (function () { "use strict"\n return this === undefined; })();',
    true,
  ],
  ['has an expression right after a keyword', 'exports.result = (() => { return[1].length>0 })();', true],
  [
    'uses the name that its probes would take',
    `const ${accessorName('a.js', '')} = 1 < 2; exports.result = true;`,
    true,
  ],
])('a file that %s behaves as before, and counts its loading once', async ([, text, result]) => {
  expect(await load(text)).toMatchObject({ result, loads: 1 });
});

test.for([
  ['an `if`', 'if (n) return;'],
  ['a `switch`', 'switch (n) { case 1: return; }'],
  ['a `try`', 'try { return; } finally {}'],
  ['a loop', 'while (n) return;'],
])('the line after %s that leaves is not counted as run', async ([, statement]) => {
  expect((await load(`((n) => {\n  ${statement}\n  n++;\n})(1);`)).lines).toEqual(['1×1', '2×1', '3×0']);
});

test('the body of an arrow function is counted on its own line, and a bare block or semicolon is not', async () => {
  expect((await load('[1, 2].map((n) =>\n  n + 1);\n{\n;\n}')).lines).toEqual(['1×1', '2×2']);
});

test('a generated file counts its loading and no line', async () => {
  expect(await load('// @generated\nexports.result = 1 < 2;')).toEqual({ result: true, loads: 1, lines: [] });
});

test('instrumented code holds no name that starts with a dollar sign, which Svelte would refuse', async () => {
  const { instrumented } = await prepare({ 'a.js': 'exports.isAdult = (age) => age >= 18;' });

  expect(instrumented.texts.get('a.js')).not.toContain('$');
});
