import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { saveFiles } from '../../src/suggest/save.js';
import { HEADER } from '../../src/search/write/test-file.js';
import { read, scratchFolder, writeFiles } from '../support/project.js';
import { environmentLine } from '../search/candidates.js';

const NEW = { file: 'test/shop.test.ts', text: `${HEADER}\n`, isCopyCollected: false };

function projectWith(files) {
  const root = scratchFolder();
  writeFiles(root, files);
  return {
    root,
    save: (file, write) => [...saveFiles([file], { root, out: path.join(root, 'out'), write }).shown.values()],
  };
}
const filesIn = (root) =>
  fs
    .readdirSync(root, { recursive: true })
    .filter((file) => fs.statSync(path.join(root, file)).isFile())
    .map((file) => file.replaceAll(path.sep, '/'))
    .filter((file) => file !== 'out/suggestions.lock.json')
    .sort();

test.each([
  [false, 'out/suggestions/test/shop.test.ts'],
  [true, 'out/suggestions/test/shop.test.ts.txt'],
])('saves only a copy, under a name that Vitest would not run (%s)', (isCopyCollected, copy) => {
  const { root, save } = projectWith({});

  const shown = save({ ...NEW, isCopyCollected }, false);

  expect({ shown, files: filesIn(root), text: read(root, copy) }).toEqual({
    shown: [copy],
    files: [copy],
    text: NEW.text,
  });
});

test('adds the file to the project when asked to', () => {
  const { root, save } = projectWith({ 'test/till.test.ts': '' });

  const shown = save(NEW, true);

  expect({ shown, text: read(root, NEW.file) }).toEqual({ shown: [NEW.file], text: NEW.text });
});

const COPY = 'out/suggestions/test/shop.test.ts';
const NEXT = { ...NEW, text: `${HEADER}\n// Next\n` };
const saveNext = (root, files = [NEXT]) => saveFiles(files, { root, out: path.join(root, 'out'), write: false });

test.each([
  ['as it was written', NEW.text],
  ['with the line endings that git gave it', NEW.text.replaceAll('\n', '\r\n')],
])('replaces its earlier copy %s', (_, text) => {
  const { root, save } = projectWith({});
  save(NEW, false);
  writeFiles(root, { [COPY]: text });

  const { kept } = saveNext(root);

  expect({ kept, files: filesIn(root), text: read(root, COPY) }).toEqual({ kept: [], files: [COPY], text: NEXT.text });
});

test("removes a copy that is no longer needed, and nothing of the user's", () => {
  const { root, save } = projectWith({ 'out/suggestions/notes.md': `# Notes\n\n${HEADER}\n` });
  save(NEW, false);

  const { kept } = saveNext(root, []);

  expect({ kept, files: filesIn(root) }).toEqual({ kept: [], files: ['out/suggestions/notes.md'] });
});

test.each([
  ['edited', { [COPY]: `${HEADER}\n// Mine\n` }],
  ['rewritten without its header', { [COPY]: '// Mine\n' }],
  [
    'not known to be unedited',
    { [COPY]: `${environmentLine('jsdom')}\r\n${HEADER}\r\n`, 'out/suggestions.lock.json': '{' },
  ],
])('keeps a copy that is %s, and saves the new one beside it', (_, changes) => {
  const { root, save } = projectWith({});
  save(NEW, false);
  writeFiles(root, changes);

  const { kept, shown } = saveNext(root);

  expect({ kept, mine: read(root, COPY), next: read(root, shown.get(NEXT)) }).toEqual({
    kept: [COPY],
    mine: changes[COPY],
    next: NEXT.text,
  });
});

test('leaves a file alone that appeared in the meantime', () => {
  const { root, save } = projectWith({ [NEW.file]: '// Mine' });

  expect(() => save(NEW, true)).toThrow(
    `${path.join(root, NEW.file)} appeared while the tests were being written, and was left as it is.`,
  );
  expect(read(root, NEW.file)).toBe('// Mine');
});

test('names the file that it cannot write', () => {
  const { root, save } = projectWith({ test: 'A file where the folder should be' });

  expect(() => save(NEW, true)).toThrow(
    expect.objectContaining({
      name: 'UserError',
      message: expect.stringContaining(`Cannot write ${path.join(root, NEW.file)}`),
    }),
  );
});
