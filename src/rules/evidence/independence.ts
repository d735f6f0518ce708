import { conventionsOf, type Conventions } from '../../frameworks/conventions.js';
import type { Instability, FlakeCause } from '../../model/run.js';
import { testKey, type Observations } from './observations.js';
import { example, testOf, type EvidenceFinding, type EvidenceRule } from './rule.js';
import { errorLine, titleOf, nameTest } from './wording.js';

export function instabilities<Kind extends Instability['kind']>(
  observed: Observations,
  kind: Kind,
): Extract<Instability, { kind: Kind }>[] {
  return (observed.evidence.independence?.findings ?? []).filter(
    (found): found is Extract<Instability, { kind: Kind }> => found.kind === kind,
  );
}

/** The parts of a finding that every kind of instability shares. */
function aboutInstability(
  { scope }: Observations,
  rule: string,
  found: Instability,
): Omit<EvidenceFinding, 'description' | 'fix'> {
  const isChanged = found.testId === null ? scope.hasFile(found.test.file) : scope.hasTest(found.testId);
  return {
    rule,
    file: found.test.file,
    line: found.test.line,
    anchor: found.test.name,
    testId: found.testId ?? undefined,
    command: found.command,
    inherited: !isChanged && !found.passedAtBase && !(found.kind === 'order' && scope.hasTest(found.otherId)),
  };
}

const mendsFor = ({ advice }: Conventions): Record<FlakeCause, string> => ({
  clock: `Fix the time with ${advice.fakeClock}`,
  randomness: 'Seed or stub the source of randomness',
  network: 'Replace the network call with a local stand-in',
  'shared file': 'Give each run a temporary folder of its own',
  unknown: 'Look for timing, leftover state or an outside service',
});

export const flakyTest: EvidenceRule = {
  id: 'flaky-test',
  criterion: 'isolation',
  code: 'PRA-FRA/C',
  advisory: true,
  sampled: true,
  title: 'Flaky test',
  why: 'It passes and fails on the same code, so people learn to rerun a red build instead of reading it.',
  example: example('toggleLock', {
    subject: [
      "import { existsSync, rmSync, writeFileSync } from 'node:fs';",
      'export function toggleLock(file: string) {',
      '  if (existsSync(file)) rmSync(file);',
      "  else writeFileSync(file, '');",
      '  return existsSync(file);',
      '}',
    ],
    before: [
      "import { tmpdir } from 'node:os';",
      '',
      ...testOf('takes a free lock', 'expect(toggleLock(`${tmpdir()}/nightly.lock`)).toBe(true);'),
    ],
    after: [
      "import { mkdtempSync } from 'node:fs';",
      "import { tmpdir } from 'node:os';",
      '',
      ...testOf(
        'takes a free lock',
        'const folder = mkdtempSync(`${tmpdir()}/lock-`);',
        'expect(toggleLock(`${folder}/nightly.lock`)).toBe(true);',
      ),
    ],
  }),
  find(observed) {
    const mends = mendsFor(conventionsOf(observed.evidence.testSetup));
    return instabilities(observed, 'flaky').map((found) => ({
      ...aboutInstability(observed, this.id, found),
      description:
        `${titleOf(found.test)} passed and failed with the same code and order, and did so again on a recheck: ` +
        `${errorLine(found.error)}${found.cause === 'unknown' ? '' : ` Likely cause: ${found.cause}.`}`,
      fix: `${mends[found.cause]}, or quarantine ${titleOf(found.test)} until it is steady.`,
    }));
  },
};

const waiting = (limit: string): string[] => [
  "import { tmpdir } from 'node:os';",
  '',
  "test('loads the exchange rate', async () => {",
  "  expect(await loadRate(`${tmpdir()}/rate.txt`)).toBe('1.08');",
  `}${limit});`,
];

export const slowTest: EvidenceRule = {
  id: 'slow-test',
  criterion: 'isolation',
  code: 'PRA-EFF/M',
  advisory: true,
  sampled: true,
  title: 'Test that can run out of time',
  why: 'It passes when things are quick and times out on a busy machine or a cold cache.',
  example: example('loadRate', {
    subject: [
      "import { existsSync, writeFileSync } from 'node:fs';",
      'export async function loadRate(cache: string) {',
      '  const delay = existsSync(cache) ? 0 : 400;',
      "  writeFileSync(cache, '');",
      "  return new Promise((done) => setTimeout(done, delay, '1.08'));",
      '}',
    ],
    before: waiting(', 300'),
    after: waiting(''),
  }),
  find(observed) {
    return instabilities(observed, 'slow').map((found) => ({
      ...aboutInstability(observed, this.id, found),
      description: `${titleOf(found.test)} failed only by running out of time: ${errorLine(found.error)}`,
      fix: `Use fake timers in ${titleOf(found.test)}, or give it a longer limit.`,
    }));
  },
};

const queueTests = (setUp: string[]): string[] => [
  ...testOf('starts with nobody waiting', ...setUp, 'expect(queue.names).toEqual([]);'),
  ...testOf('keeps a name that joins', ...setUp, "queue.join('Ada');", "expect(queue.names).toEqual(['Ada']);"),
];

export const orderDependentTest: EvidenceRule = {
  id: 'order-dependent-test',
  criterion: 'no_order_dependency',
  sampled: true,
  title: 'Test that depends on order',
  why: 'Its result depends on what another test left behind, so adding, moving or filtering tests breaks it.',
  example: example('Queue', {
    subject: [
      'export class Queue {',
      '  names: string[] = [];',
      '  join(name: string) {',
      '    this.names.push(name);',
      '  }',
      '}',
    ],
    before: ['const queue = new Queue();', ...queueTests([])],
    after: queueTests(['const queue = new Queue();']),
  }),
  find(observed) {
    return instabilities(observed, 'order').map((found) => {
      const name = titleOf(found.test);
      if (found.relation === 'unknown')
        return {
          ...aboutInstability(observed, this.id, found),
          description: `${name} passes in its file's order and fails in another: ${errorLine(found.error)}`,
          fix: `Give ${name} fresh state. A larger --budget finds the test that it depends on.`,
        };
      const other = found.other ? nameTest(found.other) : 'other tests';
      const breaks = found.relation === 'breaks';
      return {
        ...aboutInstability(observed, this.id, found),
        description: `${name} fails ${breaks ? 'when it runs' : 'unless it runs'} after ${other}: ${errorLine(found.error)}`,
        fix: breaks
          ? `Undo what ${other} changed in an \`afterEach\`, or give ${name} fresh state.`
          : `Make ${name} set up for itself what it now takes from ${other}.`,
      };
    });
  },
};

const registers = testOf('registers a member', "expect(register('Ada')).toBe(true);");

export const failsAlone: EvidenceRule = {
  id: 'fails-alone',
  criterion: 'isolation',
  sampled: true,
  title: 'Test that cannot run alone',
  why: 'Whoever runs just this test to debug it sees a failure that has nothing to do with their change.',
  example: example('isMember, register', {
    subject: [
      'const members = new Set<string>();',
      'export const register = (name: string) => members.add(name).has(name);',
      'export const isMember = (name: string) => members.has(name);',
    ],
    before: [...registers, ...testOf('knows a registered member', "expect(isMember('Ada')).toBe(true);")],
    after: [
      ...registers,
      ...testOf('knows a registered member', "register('Grace');", "expect(isMember('Grace')).toBe(true);"),
    ],
  }),
  find(observed) {
    // A test that needs another cannot run alone, whether or not this depth ran every test alone.
    const needy = instabilities(observed, 'order').filter((found) => found.relation === 'needs');
    const byTest = new Map(
      [...needy, ...instabilities(observed, 'fails-alone')].map((found) => [testKey(found.test), found]),
    );
    return [...byTest.values()].map((found) => ({
      ...aboutInstability(observed, this.id, found),
      description: `${titleOf(found.test)} fails when it runs by itself: ${errorLine(found.error)}`,
      fix: `Create what ${titleOf(found.test)} needs in its own body or in a \`beforeEach\`.`,
    }));
  },
};
