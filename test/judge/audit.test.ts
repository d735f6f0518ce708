import { expect, test } from 'vitest';
import { chooseAudits } from '../../src/mutation/judge/judge-mutants.js';
import { dryRunOf, resultOf } from './results.js';

const SEED = 1;

function plans(count, status, { way = 'warm' } = {}) {
  const testFile = { dryRun: dryRunOf('test/fare.test.js', resultOf([])) };
  return Array.from({ length: count }, (_, number) => [
    { mutant: { id: `${status}-${number}` }, testFile, way, outcome: { status } },
  ]);
}

const idsOf = (audits) => audits.map(({ mutant }) => mutant.id);
const countOf = (audits, status) => audits.filter(({ outcome }) => outcome.status === status).length;

test.each([
  { killed: 0, survived: 3, audited: { killed: 0, survived: 1 } },
  { killed: 3, survived: 0, audited: { killed: 0, survived: 0 } },
  { killed: 150, survived: 150, audited: { killed: 0, survived: 3 } },
  { killed: 400, survived: 400, audited: { killed: 2, survived: 6 } },
])(
  'of $killed kills and $survived survivors, one in a hundred is audited, and at most a quarter of those are kills',
  ({ killed, survived, audited }) => {
    const audits = chooseAudits([...plans(killed, 'killed'), ...plans(survived, 'survived')], SEED);

    expect({ killed: countOf(audits, 'killed'), survived: countOf(audits, 'survived') }).toEqual(audited);
  },
);

test.each(['edit', 'none'])('a verdict reached by the way "%s" is not audited', (way) => {
  expect(chooseAudits(plans(3, 'survived', { way }), SEED)).toEqual([]);
});

test('a file that a mutant survived is not audited when another file killed it', () => {
  const plan = [...plans(1, 'survived'), ...plans(1, 'killed')].flat();

  expect(chooseAudits([plan], SEED)).toEqual([]);
});

test('the sample depends on the seed, and not on the order of the mutants', () => {
  const survivors = plans(300, 'survived');

  const sample = idsOf(chooseAudits(survivors, SEED));

  expect(idsOf(chooseAudits(survivors.toReversed(), SEED))).toEqual(sample);
  expect(idsOf(chooseAudits(survivors, SEED + 1))).not.toEqual(sample);
});
