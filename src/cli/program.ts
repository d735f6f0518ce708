import { Command } from 'commander';
import { UserError } from '../model/user-error.js';
import { OWN_VERSION } from '../project/own-package.js';
import { registerBaseline } from './baseline.js';
import { registerExplain } from './explain.js';
import { registerInit } from './init.js';
import { registerMerge } from './merge.js';
import { registerReview } from './review.js';
import { registerTdd } from './tdd.js';
import { registerSuggest } from './suggest.js';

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
      'Would this Vitest suite catch a real bug? Mutates the code, reads and reorders the tests, scores them and decides.',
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
