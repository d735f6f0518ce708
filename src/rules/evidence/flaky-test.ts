import type { FlakeCause } from '../../model/run.js';
import { example, testOf } from './example.js';
import { aboutInstability, instabilities } from './instability.js';
import type { EvidenceRule } from './rule.js';
import { errorLine, titleOf } from './wording.js';

const MENDS: Record<FlakeCause, string> = {
  clock: 'Fix the time with `vi.useFakeTimers()` and `vi.setSystemTime()`',
  randomness: 'Seed or stub the source of randomness',
  network: 'Replace the network call with a local stand-in',
  'shared file': 'Give each run a temporary folder of its own',
  unknown: 'Look for timing, leftover state or an outside service',
};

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
  find(seen) {
    return instabilities(seen, 'flaky').map((found) => ({
      ...aboutInstability(seen, this.id, found),
      description:
        `${titleOf(found.test)} passed and failed with the same code and order, and did so again on a recheck: ` +
        `${errorLine(found.error)}${found.cause === 'unknown' ? '' : ` Likely cause: ${found.cause}.`}`,
      fix: `${MENDS[found.cause]}, or quarantine ${titleOf(found.test)} until it is steady.`,
    }));
  },
};
