import path from 'node:path';
import { Option, type Command } from 'commander';
import { UserError } from '../model/user-error.js';
import { repositoryPrefix } from '../project/git.js';
import { foldersUpFrom } from '../project/paths.js';
import { jsonText } from '../report/escape.js';
import type { SuggestOptions } from '../suggest/suggest.js';
import { parseBudget, parseText, SHARED_FLAGS, checkOutFolder } from './flags.js';
import { withProgress } from './progress.js';
import { resolveTargets } from './targets.js';

interface Flags extends Omit<SuggestOptions, 'budgetMs' | 'projects'> {
  format: 'text' | 'json';
  budget?: number;
  project?: string[];
}

export function registerSuggest(program: Command): void {
  program
    .command('suggest')
    .description('write verified tests for the mutants that the suite does not catch')
    .argument('[paths...]', 'the project, or the sources or tests to start from (default: this folder)')
    .option('--write', 'also add the test files to the project; no file is overwritten')
    .option('--odd-inputs', "also write tests whose input or result is nothing like the suite's own")
    .addOption(SHARED_FLAGS.depth('how much the review mutates'))
    .option('--since <ref>', 'only mutants of what changed since the merge base with this git ref', parseText)
    .option('--mutant <id>', 'only this mutant; writes no reports', parseText)
    .addOption(SHARED_FLAGS.project('only one project of the test runner, or one workspace package'))
    .addOption(SHARED_FLAGS.runner())
    .option('--budget <time>', 'end after this long, such as 10m; the review may take half', parseBudget)
    .addOption(new Option('--format <format>', 'what goes to stdout').choices(['text', 'json']).default('text'))
    .addOption(SHARED_FLAGS.out())
    .addOption(SHARED_FLAGS.seed())
    .addOption(SHARED_FLAGS.workers())
    .addOption(SHARED_FLAGS.cache())
    .addOption(SHARED_FLAGS.config())
    .addHelpText(
      'after',
      "\nThe tests pin today's behaviour, right or wrong. Check each expected value before you keep them.",
    )
    .action((paths: string[], flags: Flags) => {
      const { root, files } = resolveTargets(paths);
      return runSuggest(root, { ...flags, files });
    });
}

async function runSuggest(root: string, { format, budget, project, ...options }: Flags): Promise<void> {
  const out = checkOutFolder(root, options.out);
  if (foldersUpFrom(root).includes(out))
    throw new UserError(
      `${out} holds the project, so it cannot hold suggested tests.`,
      'Give --out a folder of its own.',
    );
  const [{ suggest }, { summaryOf }] = await Promise.all([
    import('../suggest/suggest.js'),
    import('../suggest/summary.js'),
  ]);
  const { result, evidence } = await withProgress((watch) =>
    suggest({ ...options, ...watch, dir: root, out, budgetMs: budget, projects: project }),
  );

  if (options.mutant === undefined) {
    const [{ decide }, { writeReports }, { readHistory }] = await Promise.all([
      import('../rubric/decide.js'),
      import('../report/index.js'),
      import('../report/history.js'),
    ]);
    // This is no new review of the suite, so the history is shown but not added to.
    const { entries } = readHistory(path.join(out, 'history.jsonl'));
    writeReports(out, { review: decide(evidence), texts: evidence.texts }, entries, {
      pathPrefix: await repositoryPrefix(root),
    });
  }
  process.stdout.write(format === 'json' ? jsonText(result) : summaryOf(result));
}
