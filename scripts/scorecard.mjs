// Reviews this repository, and keeps the scorecard and the badge where git tracks them. Flags go to the review.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

const REPO = fileURLToPath(new URL('..', import.meta.url));
const OUT = path.join(REPO, 'reports/test-architect');
const REPORT = path.join(OUT, 'report.json');
const KEPT = { 'report.md': 'scorecard.md', 'badge.svg': 'badge.svg' };

/** A review of a change or a part, and one without a score, is no scorecard of the project. */
function scoredWholeProject() {
  if (!fs.existsSync(REPORT)) return false;
  const { result, scope } = JSON.parse(fs.readFileSync(REPORT, 'utf8'));
  return result.decision !== null && scope.since === null && scope.projects === null && !scope.files;
}

// An earlier report must not pass for this run's. It stays, since it marks the folder as one for reports.
const writtenAt = () => fs.statSync(REPORT, { throwIfNoEntry: false })?.mtimeMs;
const earlier = writtenAt();
const { exitCode } = execaSync(process.execPath, ['dist/src/cli/main.js', ...process.argv.slice(2)], {
  cwd: REPO,
  stdio: 'inherit',
  reject: false,
});
if (writtenAt() !== earlier && scoredWholeProject()) {
  for (const [from, to] of Object.entries(KEPT)) fs.copyFileSync(path.join(OUT, from), path.join(REPO, 'reports', to));
}
process.exitCode = exitCode ?? 2;
