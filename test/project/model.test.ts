import { expect, it } from 'vitest';
import { runCommand } from '../../src/frameworks/conventions.js';
import { testSetup } from '../support/project.js';
import { shellWord } from '../../src/model/shell.js';
import { shorten } from '../../src/model/shorten.js';
import { stableHash, stableRandom } from '../../src/model/stable-hash.js';

/** From `printf 'fare.js\0004' | sha256sum`. */
const DIGEST = 'f1265aa39bb070b2';

it.for([
  ['src/fare.test.js', 'src/fare.test.js'],
  ['old town', "'old town'"],
  ['$HOME', "'$HOME'"],
  ["driver's", String.raw`'driver'\''s'`],
  ['', "''"],
])('the shell word for "%s" is %s', ([text, word]) => {
  expect(shellWord(text)).toBe(word);
});

it.for([
  ['Harbour', 7, 'Harbour'],
  ['Harbour', 6, 'Harbo…'],
  ['Tram🚋 stop', 6, 'Tram…'],
  ['Tram🚋 stop', 7, 'Tram🚋…'],
])('%s within %i units is %s', ([text, limit, short]) => {
  expect(shorten(text, limit)).toBe(short);
});

it('a stable hash is the start of the SHA-256 of its parts, which stored ids rely on', () => {
  expect(stableHash('fare.js', 4)).toBe(DIGEST);
});

it('a stable random number is that hash read as a fraction', () => {
  const digits = 12;
  expect(stableRandom('fare.js', 4) * 16 ** digits).toBe(Number(`0x${DIGEST.slice(0, digits)}`));
});

it.for([
  [null, [], 'npx vitest run'],
  [null, ['-fee.test.ts', 'test/late fee.test.ts'], "npx vitest run ./-fee.test.ts 'test/late fee.test.ts'"],
  ['unit tests.config.ts', ['test/fee.test.ts'], "npx vitest run test/fee.test.ts --config 'unit tests.config.ts'"],
])('with the config %j, gives the command that runs %j', ([configFile, files, command]) => {
  expect(runCommand(testSetup(configFile), files)).toBe(command);
});
