import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { storeWitnesses, withWitnesses } from '../../src/review/witnesses.js';
import { read, scratchFolder, writeFiles } from '../support/project.js';

const WITNESS = { call: 'isAdult(18)', original: 'true', mutated: 'false' };
const TEXTS = { 'src/age.js': 'export const isAdult = (age) =>\n  age >= 18;\n' };

function storedFolder() {
  const out = scratchFolder();
  storeWitnesses(out, { texts: TEXTS, target: out }, new Map([['shift', { ...WITNESS, files: ['src/age.js'] }]]));
  return out;
}

const witnessShown = (out, texts = TEXTS, status = 'survived') =>
  withWitnesses({ texts, target: out, mutants: [{ id: 'shift', status }] }, out).mutants[0].witness;

describe('a stored witness', () => {
  it('is shown on its survivor', () => {
    expect(witnessShown(storedFolder())).toEqual(WITNESS);
  });

  it('still applies in a checkout with Windows line endings', () => {
    expect(witnessShown(storedFolder(), { 'src/age.js': TEXTS['src/age.js'].replaceAll('\n', '\r\n') })).toEqual(
      WITNESS,
    );
  });

  it('is dropped once its source changes', () => {
    expect(witnessShown(storedFolder(), { 'src/age.js': TEXTS['src/age.js'].replace('18', '21') })).toBeUndefined();
  });

  it('is dropped once its source is gone', () => {
    expect(witnessShown(storedFolder(), {})).toBeUndefined();
  });

  it('is not shown on a mutant that is now caught', () => {
    expect(witnessShown(storedFolder(), TEXTS, 'killed')).toBeUndefined();
  });

  it('outlives a later search for other mutants', () => {
    const out = storedFolder();
    storeWitnesses(out, { texts: TEXTS, target: out }, new Map());

    expect(witnessShown(out)).toEqual(WITNESS);
  });

  it.each([
    ['nothing private', 'true', true],
    ['a secret', "'Bearer tok_9fK2mQ7xLp'", false],
    ['what may have been made from one', "'pLx7Qm2Kf9'", false],
  ])('that was not screened and holds %s is shown: %s, %s', (_, original, isShown) => {
    const out = storedFolder();
    const stored = JSON.parse(read(out, 'witnesses.json'));
    stored.witnesses.shift = { ...stored.witnesses.shift, original, screened: undefined };
    writeFiles(out, { ...TEXTS, '.env': 'TOKEN=tok_9fK2mQ7xLp\n', 'witnesses.json': JSON.stringify(stored) });

    expect(witnessShown(out)).toEqual(isShown ? WITNESS : undefined);
  });

  it.each([
    ['cut short', (text) => text.slice(0, 40)],
    ['of another version', (text) => text.replace('"version": 1', '"version": 2')],
  ])('is ignored when its file is %s', (_, damage) => {
    const out = storedFolder();
    const file = path.join(out, 'witnesses.json');
    fs.writeFileSync(file, damage(fs.readFileSync(file, 'utf8')));

    expect(witnessShown(out)).toBeUndefined();
  });
});
