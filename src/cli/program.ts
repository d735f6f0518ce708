import { Command, Option } from 'commander';
import { UserError } from '../model/user-error.js';
import { OWN_VERSION } from '../project/own-package.js';
import type { InitOptions } from './init.js';
import { registerBaseline, registerMerge, registerReview } from './review.js';
import { registerSuggest } from './suggest.js';
import { registerTdd } from './tdd.js';
import { wantsColor } from './terminal.js';

const EXAMPLES = `
Examples:
  test-architect                          review the project in this folder
  test-architect --depth quick            a first look
  test-architect --since origin/main      review a change before it is merged
  test-architect --static                 read the tests and run nothing
  test-architect --depth full --shard 1/3 --out shard-1
  test-architect explain AF-005

Exit codes: 0 APPROVED or nothing to review, 1 IMPROVE, 2 no verdict.`;

/** Each command loads its own modules when it runs, so that start-up stays quick. */
export function createProgram(): Command {
  const program = new Command('test-architect')
    .description(
      'Would this test suite catch a real bug? Mutates the code, reads and reorders the tests, scores them and decides.',
    )
    .version(OWN_VERSION)
    .enablePositionalOptions()
    .helpCommand(true)
    .showHelpAfterError('Add --help to see the flags.')
    .exitOverride()
    .addHelpText('after', EXAMPLES)
    .hook('preSubcommand', refuseEarlyFlags);
  for (const register of [
    registerReview,
    registerMerge,
    registerBaseline,
    registerSuggest,
    registerExplain,
    registerInit,
    registerTdd,
  ])
    register(program);
  return program;
}

/** A flag before a command's name would go to the review, and the command would run without it. */
function refuseEarlyFlags(program: Command, command: Command): void {
  const early = program.options.find((option) => program.getOptionValueSource(option.attributeName()) === 'cli');
  if (early)
    throw new UserError(
      `${early.long} stands before "${command.name()}".`,
      `Put the command first: test-architect ${command.name()} ${early.long} …`,
    );
}

function registerExplain(program: Command): void {
  program
    .command('explain')
    .description('describe a criterion, rule, auto-fail or failure code')
    .argument('[id]', 'what to describe; without it, the ids are listed')
    .addHelpText(
      'after',
      '\nExamples:\n  test-architect explain AF-005\n  test-architect explain catch_boundary_errors\n  test-architect explain EPI-FAL/H',
    )
    .action(async (id: string | undefined) => {
      const { explain } = await import('../report/reference/explain.js');
      const own = (await import('../project/detect-framework.js')).frameworkHere();
      process.stdout.write(
        explain(id, { color: wantsColor(), columns: process.stdout.columns }, own.advice.inOwnTerms),
      );
    });
}

function registerInit(program: Command): void {
  program
    .command('init')
    .description('write a config file and a CI workflow; overwrites nothing')
    .argument('[dir]', "the project's folder", '.')
    .addOption(
      new Option('--ci <system>', 'where CI runs (default: gitlab if the repository uses it, else github)').choices([
        'github',
        'gitlab',
        'none',
      ]),
    )
    .option('--nightly', 'also write the sharded nightly workflow')
    .addHelpText(
      'after',
      '\nExamples:\n  test-architect init\n  test-architect init packages/api --ci gitlab --nightly',
    )
    .action(async (dir: string, options: InitOptions) => {
      const { initialise } = await import('./init.js');
      process.stdout.write(await initialise(dir, options));
    });
}
