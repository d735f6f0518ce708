// The catalogue's examples and advice are written with `expect` and `vi`. This puts them in the terms of `node:assert`.

type Rewrite = [pattern: RegExp, replacement: string];

const REWRITES: Rewrite[] = [
  [/expect\((.*)\)\.rejects\.toThrow\(('.*')\)/g, 'assert.rejects($1, { message: $2 })'],
  [/expect\((.*)\)\.not\.toThrow\(\)/g, 'assert.doesNotThrow($1)'],
  [/expect\((.*)\)\.toThrow\('(.*)'\)/g, 'assert.throws($1, /$2/)'],
  [/expect\((.*)\)\.toThrow\((.*)\)/g, 'assert.throws($1, $2)'],
  [/expect\((.*)\)\.toBe\((.*)\)/g, 'assert.equal($1, $2)'],
  [/expect\((.*)\)\.toEqual\((.*)\)/g, 'assert.deepEqual($1, $2)'],
  [/expect\((.*)\)\.toHaveLength\((.*)\)/g, 'assert.equal($1.length, $2)'],
  [/expect\((.*)\)\.toContain\((.*)\)/g, 'assert.ok($1.includes($2))'],
  [/expect\((.*)\)\.toBeInstanceOf\((.*)\)/g, 'assert.ok($1 instanceof $2)'],
  [/expect\((.*)\)\.toBeDefined\(\)/g, 'assert.notEqual($1, undefined)'],
  [/expect\((.*)\)\.toBeTruthy\(\)/g, 'assert.ok($1)'],
  [/expect\((.*)\)\.toBeTruthy;/g, '$1;'],
];

/** `module` gives the test functions, or is null when they are globals. `mocks` rewrites spies, and `mockImport` brings those. */
export function inAssertTerms(code: string, module: string | null, mocks: Rewrite[], mockImport: string): string {
  const imports = (_: string, list: string): string => {
    const names = list.split(', ');
    const own = names.filter((name) => name !== 'expect' && name !== 'vi');
    return [
      ...(names.includes('expect') ? ["import assert from 'node:assert/strict';\n"] : []),
      ...(module ? [`import { ${own.join(', ')} } from '${module}';\n`] : []),
      ...(names.includes('vi') ? [`${mockImport}\n`] : []),
    ].join('');
  };
  const rewritten = [...REWRITES, ...mocks].reduce(
    (text, [pattern, replacement]) => text.replace(pattern, replacement),
    code,
  );
  return rewritten.replace(/^import \{ ((?:\w+, )*(?:it|test)(?:, \w+)*) \} from '\w+';\n/m, imports);
}
