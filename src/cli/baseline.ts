import path from 'node:path';
import type { Command } from 'commander';
import type { Issue, Review } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { BASELINE_FILE, writeBaseline } from '../project/baseline-file.js';
import { resolveRoot } from '../project/root.js';
import { terminalText } from '../report/escape.js';
import type { ReviewOptions } from '../review/options.js';
import { SHARED_FLAGS } from './flags.js';
import { gatherWithProgress } from './gather-with-progress.js';

const SHOWN_BLOCKERS = 10;

export function registerBaseline(program: Command): void {
  program
    .command('baseline')
    .description("accept today's findings as known debt")
    .argument('[dir]', 'the project', '.')
    .addOption(SHARED_FLAGS.config())
    .addOption(SHARED_FLAGS.seed())
    .addOption(SHARED_FLAGS.workers())
    .addOption(SHARED_FLAGS.cache())
    .addHelpText('after', `\nIt reviews at full depth and writes ${BASELINE_FILE}. Commit that file.`)
    .action((dir: string, flags: ReviewOptions) => acceptFindings(resolveRoot(dir), flags));
}

async function acceptFindings(root: string, flags: ReviewOptions): Promise<void> {
  const evidence = await gatherWithProgress({ ...flags, dir: root, depth: 'full', out: path.join(root, 'reports', 'test-architect') });
  if (evidence.failure) {
    return finish(1, ['No baseline was written: a suite that does not run cannot be known debt.', ...evidence.failure.message.split('\n'), evidence.failure.fix]);
  }
  const { decide } = await import('../rubric/decide.js');
  const today = decide({ ...evidence, baseline: null });
  if (today.result.decision === null) throw new UserError('No baseline was written: too little could be measured.', today.result.reasoning);
  // The rubric knows which findings a baseline may hold: offer it all of them.
  const after = decide({ ...evidence, baseline: issuesOf(today).map(({ id }) => id) });
  const known = issuesOf(after).filter((issue) => issue.baselined && !issue.waived);
  writeBaseline(root, known);

  const before = new Set(evidence.baseline);
  const added = known.filter(({ id }) => !before.has(id)).length;
  const growth = evidence.baseline ? ` (${added} added, ${before.size - (known.length - added)} removed)` : '';
  const blockers = issuesOf(after).filter((issue) => issue.priority === 'critical' && !issue.baselined && !issue.waived);
  finish(blockers.length > 0 ? 1 : 0, [
    `Wrote ${known.length} known ${known.length === 1 ? 'finding' : 'findings'} to ${BASELINE_FILE}${growth}. The score stays ${today.result.score}/100.`,
    'Commit the file: from now on, only new findings block.',
    ...blockers.slice(0, SHOWN_BLOCKERS).map((issue) => `Still blocks, and cannot be known debt: ${issue.file_path}:${issue.line_number} ${issue.title}`),
  ]);
}

function issuesOf(review: Review): Issue[] {
  return review.categories.flatMap((category) => category.findings).flatMap((finding) => finding.issues);
}

function finish(exitCode: number, lines: string[]): void {
  process.stdout.write(`${lines.map(terminalText).join('\n')}\n`);
  process.exitCode = exitCode;
}
