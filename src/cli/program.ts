import { Command, Option } from 'commander';
import { UserError } from '../model/user-error.js';
import { OWN_VERSION } from '../project/own-package.js';
import { resolveRoot } from '../project/root.js';
import type { ReviewOptions } from '../review/options.js';
import { interrupted } from './exit.js';
import { parseBudget, SHARED_FLAGS } from './flags.js';
import type { InitOptions } from './init.js';
import { noteCommand } from './no-verdict.js';
import { registerBaseline, registerMerge, registerReview } from './review.js';
import { registerSuggest } from './suggest.js';
import { registerTdd } from './tdd.js';

const EXAMPLES = `
Examples:
  test-architect                          review the project in this folder
  test-architect --depth quick            a first look
  test-architect src/cart.ts --watch      review one file again on each save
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
    registerSurvivors,
    registerExplain,
    registerInit,
    registerMcp,
    registerHook,
    registerTdd,
  ])
    register(program);
  return program;
}

/** A flag before a command's name would go to the review, and the command would run without it. */
function refuseEarlyFlags(program: Command, command: Command): void {
  noteCommand(command.name());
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
    .description('describe a criterion, rule, auto-fail or failure code, or a mutant or issue of the last review')
    .argument('[id]', 'what to describe; without it, the ids are listed')
    .addOption(SHARED_FLAGS.out())
    .addHelpText(
      'after',
      '\nExamples:\n  test-architect explain AF-005\n  test-architect explain catch_boundary_errors\n  test-architect explain EPI-FAL/H',
    )
    .action(async (id: string | undefined, { out }: { out?: string }) => {
      process.stdout.write((await import('./last-review.js')).explainAnything(id, out));
    });
}

function registerSurvivors(program: Command): void {
  program
    .command('survivors')
    .description('list every uncaught mutant of the last review, by file and line')
    .argument('[paths...]', 'the project, or the sources whose mutants are wanted (default: this folder)')
    .addOption(SHARED_FLAGS.out())
    .action(async (paths: string[], { out }: { out?: string }) => {
      process.stdout.write((await import('./last-review.js')).survivors(paths, out));
    });
}

function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve reviews to a coding agent, by the Model Context Protocol on stdio')
    .argument('[dir]', 'the project', '.')
    .addOption(SHARED_FLAGS.workers())
    .addOption(SHARED_FLAGS.runner())
    .addOption(SHARED_FLAGS.config())
    .action(async (dir: string, options: ReviewOptions) =>
      (await import('../mcp/server.js')).serve(resolveRoot(dir), options, interrupted),
    );
}

function registerHook(program: Command): void {
  program
    .command('hook')
    .description("a coding agent's stop hook: review the uncommitted change, and block once if the tests fall short")
    .argument('[dir]', 'the project (default: the one that the agent is in)')
    .addOption(
      new Option('--budget <time>', 'let the agent stop after this long').argParser(parseBudget).default(50_000, '50s'),
    )
    .addOption(SHARED_FLAGS.depth('how much is mutated and reordered'))
    .addOption(SHARED_FLAGS.workers())
    .addOption(SHARED_FLAGS.runner())
    .addOption(SHARED_FLAGS.config())
    .addHelpText('after', '\nExit codes: 2 blocks, with the reason on stderr. No other code does.')
    .action(async (dir: string | undefined, { budget, ...options }: ReviewOptions & { budget: number }) =>
      (await import('./hook.js')).runHook(dir, { ...options, budgetMs: budget }),
    );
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
    .option('--agent', 'also write a stop hook, an MCP entry and a skill for Claude Code')
    .addHelpText(
      'after',
      '\nExamples:\n  test-architect init\n  test-architect init packages/api --ci gitlab --nightly',
    )
    .action(async (dir: string, options: InitOptions) => {
      const { initialise } = await import('./init.js');
      process.stdout.write(await initialise(dir, options));
    });
}
