import type { Command } from 'commander';
import { BASELINE_FILE } from '../project/baseline-file.js';
import { resolveRoot } from '../project/root.js';
import type { ReviewOptions } from '../review/options.js';
import { SHARED_FLAGS } from './flags.js';
import { gatherWithProgress } from './with-progress.js';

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
    .action(async (dir: string, flags: ReviewOptions) => {
      const root = resolveRoot(dir);
      const evidence = await gatherWithProgress({ ...flags, dir: root, depth: 'full' });
      const { acceptFindings } = await import('./accept-findings.js');
      acceptFindings(root, evidence);
    });
}
