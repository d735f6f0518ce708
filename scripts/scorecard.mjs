// Reviews this repository, and keeps the scorecard and the badge where git tracks them. Flags go to the review.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

const REPO = fileURLToPath(new URL('..', import.meta.url));
const KEPT = { 'report.md': 'scorecard.md', 'badge.svg': 'badge.svg' };

const { exitCode } = execaSync(process.execPath, ['dist/src/cli/main.js', ...process.argv.slice(2)], { cwd: REPO, stdio: 'inherit', reject: false });
if (exitCode === 0 || exitCode === 1) {
  for (const [from, to] of Object.entries(KEPT)) fs.copyFileSync(path.join(REPO, 'reports/test-architect', from), path.join(REPO, 'reports', to));
}
process.exitCode = exitCode ?? 2;
