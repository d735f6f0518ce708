import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { readText, refuseOversized } from '../../src/tdd/read-text.js';
import { scratchFolder } from '../support/project.js';

const LIMIT = 5 * 1024 * 1024;

function saved(bytes) {
  const file = path.join(scratchFolder(), 'plan.md');
  fs.writeFileSync(file, bytes);
  return file;
}

it.each([
  ['UTF-8', Buffer.from('Pasó'), 'Pasó'],
  ['UTF-16, little end first', Buffer.from('\uFEFFPasó', 'utf16le'), 'Pasó'],
  ['UTF-16, big end first', Buffer.from('\uFEFFPasó', 'utf16le').swap16(), 'Pasó'],
  ['a Windows code page', Buffer.from('Pasó', 'latin1'), 'Pasó'],
  ['a code page that starts like one byte order mark', Buffer.from('ÿes', 'latin1'), 'ÿes'],
  ['a code page that starts like the other', Buffer.from('þorn', 'latin1'), 'þorn'],
  ['a code page with curly quotes', Buffer.from([0x93, 0x80, 0x35, 0x94]), '“€5”'],
  [
    'UTF-8 with a byte order mark and a damaged byte',
    Buffer.from([...Buffer.from('\uFEFFPasó '), 0xff]),
    'Pasó \uFFFD',
  ],
  ['UTF-8 with a stray byte', Buffer.from([...Buffer.from('❌ caf'), 0xe9]), '❌ caf\uFFFD'],
  ['coloured output', Buffer.from('\u001B[31m1 failed\u001B[0m'), '1 failed'],
])('reads a file in %s', (_encoding, bytes, expected) => {
  expect(readText(saved(bytes), 'plan')).toBe(expected);
});

it.each([
  ['binary', Buffer.from([1, 0, 2]), 'is not a text file.\nSave it as UTF-8 text.'],
  [
    'oversized',
    Buffer.alloc(LIMIT + 1, 'a'),
    'is larger than the limit of 5 MB.\nSplit it into smaller files and check each.',
  ],
])('refuses a file that is %s', (_kind, bytes, problem) => {
  const file = saved(bytes);
  expect(() => readText(file, 'plan')).toThrow(`The plan ${file} ${problem}`);
});

it.each([
  ['.', 'is a folder.\nGive the path of the file itself.'],
  ['spec.md', 'does not exist.\nCheck the path.'],
  ['plan.md/spec.md', 'does not exist.\nCheck the path.'],
])('says what is wrong with the path %s', (name, problem) => {
  const file = path.join(saved('Late fees'), '..', name);
  expect(() => readText(file, 'spec')).toThrow(`The spec ${file} ${problem}`);
});

it('gives the code of any other failure to read', () => {
  const file = path.join(scratchFolder(), 'loop.md');
  fs.symlinkSync(file, file);
  expect(() => readText(file, 'spec')).toThrow(`Cannot read the spec ${file} (ELOOP).\nMake the file readable.`);
});

it('draws the line just above 5 MB', () => {
  expect(() => refuseOversized(LIMIT, 'The plan')).not.toThrow();
  expect(() => refuseOversized(LIMIT + 1, 'The plan')).toThrow('The plan is larger than the limit of 5 MB.');
});
