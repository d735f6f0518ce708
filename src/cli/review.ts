import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { DEFAULT_FRAMEWORK } from '../frameworks/conventions.js';
import { UserError } from '../model/user-error.js';
import { BASELINE_FILE } from '../project/baseline-file.js';
import { repositoryPrefix } from '../project/git.js';
import { nearestName } from '../project/nearest-name.js';
import { foldersUpFrom } from '../project/paths.js';
import { resolveRoot } from '../project/root.js';
import { readHistory } from '../report/history.js';
import type { Format } from '../report/options.js';
import { mergeShards } from '../review/merge.js';
import type { ReviewOptions } from '../review/options.js';
import { writeShard, readShards } from '../review/shards.js';
import { parseBudget, parseShard, parseText, parseThreshold, SHARED_FLAGS, checkOutFolder } from './flags.js';
import { gatherWithProgress } from './progress.js';
import { resolveTargets } from './targets.js';

interface Flags extends Omit<ReviewOptions, 'budgetMs' | 'projects'> {
  format: Format;
  history?: string;
  watch?: boolean;
  budget?: number;
  project?: string[];
}

export function registerReview(program: Command): void {
  program
    .argument('[paths...]', 'the project, or the sources or tests to review (default: this folder)')
    .addOption(SHARED_FLAGS.depth('how much is mutated and reordered'))
    .option('--since <ref>', 'review only what changed since the merge base with this git ref', parseText)
    .addOption(
      new Option('--static', 'read the tests and run nothing: findings, no score').conflicts([
        'shard',
        'mutant',
        'stockRunner',
      ]),
    )
    .addOption(SHARED_FLAGS.format())
    .addOption(SHARED_FLAGS.out())
    .addOption(SHARED_FLAGS.history())
    .option('--threshold <n>', 'the lowest score that is approved (default: 70)', parseThreshold)
    .option('--strict', 'let every finding keep its default severity')
    .addOption(SHARED_FLAGS.seed())
    .addOption(SHARED_FLAGS.workers())
    .option('--budget <time>', 'end after this long, such as 10m, with the most valuable work done first', parseBudget)
    .addOption(SHARED_FLAGS.cache())
    .option('--shard <i/n>', 'do one of n equal parts of the work, for `merge` to join', parseShard)
    .addOption(SHARED_FLAGS.project('review one project of the test runner, or one workspace package'))
    .addOption(SHARED_FLAGS.runner())
    .addOption(SHARED_FLAGS.config())
    .addOption(
      new Option('--mutant <id>', 'recheck one mutant and write no reports').argParser(parseText).conflicts('shard'),
    )
    .addOption(
      new Option('--watch', 'stay open, and review again on each save').conflicts(['shard', 'mutant', 'history']),
    )
    .option('--stock-runner', `judge Stryker's mutants with Stryker's own ${DEFAULT_FRAMEWORK.title} runner`)
    .action(async (paths: string[], flags: Flags) => {
      refuseMisspeltCommand(program, paths[0] ?? '.');
      const { root, files } = resolveTargets(paths);
      await runReview(root, { ...flags, files });
    });
}

async function runReview(root: string, { format, history, budget, project, watch, ...options }: Flags): Promise<void> {
  const out = checkOutFolder(root, options.out);
  if (history !== undefined) readHistory(history);
  // Leaving out a folder above the project would leave out the project.
  const omitted = foldersUpFrom(root).includes(out) ? undefined : out;
  const asked = { ...options, dir: root, out: omitted, budgetMs: budget, projects: project };
  const pathPrefix = await repositoryPrefix(root);
  if (watch) return (await import('./watch.js')).watchProject(root, asked, { format, out, history, pathPrefix });
  const evidence = await gatherWithProgress(asked);
  const { publish } = await import('./publish.js');
  if (options.shard) writeShard(out, { ...options.shard, pathPrefix, evidence });
  publish(evidence, { format, out, history, pathPrefix });
}

function refuseMisspeltCommand(program: Command, word: string): void {
  if (!/^[a-z]+$/.test(word) || existsSync(word)) return;
  const command = nearestName(
    word,
    program.commands.map((known) => known.name()),
  );
  throw new UserError(
    `${path.resolve(word)} does not exist, and "${word}" is not a command.`,
    `Pass the folder of your project. The nearest command is "${command}".`,
  );
}

export function registerMerge(program: Command): void {
  program
    .command('merge')
    .description('make one review from the --out folders of all shards')
    .argument('<dir...>', 'the folders of the shards, or a folder that holds them')
    .addOption(SHARED_FLAGS.format())
    .addOption(SHARED_FLAGS.out())
    .addOption(SHARED_FLAGS.history())
    .addHelpText('after', '\nExample:\n  test-architect merge shard-1 shard-2 shard-3')
    .action(
      async (dirs: string[], { format, history, ...flags }: { format: Format; out?: string; history?: string }) => {
        const out = checkOutFolder(realpathSync.native('.'), flags.out);
        if (history !== undefined) readHistory(history);
        const shards = dirs.flatMap(readShards);
        const evidence = mergeShards(shards);
        const { publish } = await import('./publish.js');
        publish(evidence, { format, out, history, pathPrefix: shards[0]!.pathPrefix });
      },
    );
}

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
      const { acceptFindings } = await import('./publish.js');
      acceptFindings(root, evidence);
    });
}
