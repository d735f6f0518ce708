import { Option, type Command } from 'commander';
import type { AuditOptions, PhaseOptions, ReportOptions, StartOptions } from '../tdd/options.js';
import { parseText, SHARED_FLAGS } from './flags.js';
import type { Formatted } from './tdd-actions.js';

const EXAMPLES = `
Examples:
  test-architect tdd plan authored.json
  test-architect tdd start --behavior "charges a late fee" --impl src/fee.ts --test test/fee.test.ts
  test-architect tdd red                  after writing the failing test
  test-architect tdd green                after making it pass
  test-architect tdd refactor             after cleaning up, or if nothing needs it
  test-architect tdd audit --since origin/main

Exit codes: 0 no blocker, phase accepted or pasa; 1 a blocker, a refused phase or corregir; 2 no verdict.`;

const PHASES = {
  red: 'accept a test that fails because the behaviour is missing',
  green: 'accept code that makes the same test pass with the rest of the suite',
  refactor: 'accept a clean-up that keeps the same tests passing, and close the cycle',
} as const;

const actions = () => import('./tdd-actions.js');
const format = (...choices: [string, ...string[]]): Option =>
  new Option('--format <format>', 'what goes to stdout').choices(choices).default(choices[0]);

function cycleCommand(tdd: Command, name: string, description: string): Command {
  return tdd
    .command(name)
    .description(description)
    .option('--slug <slug>', 'the folder under .sdd (default: the one used last)', parseText)
    .addOption(format('yaml', 'json'))
    .addOption(SHARED_FLAGS.workers())
    .addOption(SHARED_FLAGS.config());
}

export function registerTdd(program: Command): void {
  const tdd = program
    .command('tdd')
    .description('check a TDD plan, run red-green-refactor cycles, audit their evidence')
    .addHelpText('after', EXAMPLES);
  tdd
    .command('plan')
    .description('check the slots and steps of every scenario of a plan')
    .argument('<authored.json>', 'the plan')
    .addOption(format('text', 'json'))
    .action(async (file: string, flags: Formatted<object>) => (await actions()).plan(file, flags));

  cycleCommand(tdd, 'start', 'open a cycle: record its scope and run the suite as its safety net')
    .requiredOption('--behavior <text>', 'the one behaviour to add', parseText)
    .requiredOption('--impl <file>', 'the implementation file; it may not exist yet', parseText)
    .requiredOption('--test <file>', 'the test file; it may not exist yet', parseText)
    .option('--done <text>', 'when the behaviour counts as done', parseText)
    .option('--restart', 'give up the open cycle')
    .action(async (flags: Formatted<StartOptions>) => (await actions()).start(flags));
  for (const name of ['red', 'green', 'refactor'] as const) {
    const command = cycleCommand(tdd, name, PHASES[name]).action(async (flags: Formatted<PhaseOptions>) =>
      (await actions()).phase(name, flags),
    );
    if (name === 'refactor') command.option('--summary <text>', 'what was cleaned up', parseText);
  }
  cycleCommand(tdd, 'report', 'report the cycles, with measured coverage and the rubric score')
    .addOption(SHARED_FLAGS.depth('of the review that gives the score'))
    .action(async (flags: Formatted<ReportOptions>) => (await actions()).report(flags));

  tdd
    .command('audit')
    .description('check a TDD Cycle Evidence table against a run of the tests')
    .argument('[dir]', 'the project', '.')
    .addOption(new Option('--evidence <file>', 'a Markdown file with the table').argParser(parseText).conflicts('slug'))
    .option('--slug <slug>', 'audit .sdd/<slug>/tdd-evidence.md (default: the only one)', parseText)
    .option('--spec <file>', 'Markdown, Gherkin or a plan that names the scenarios', parseText)
    .option('--since <ref>', "take the change from git, and run its new tests on this ref's sources", parseText)
    .addOption(format('text', 'markdown', 'json'))
    .addOption(SHARED_FLAGS.workers())
    .addOption(SHARED_FLAGS.config())
    .action(async (dir: string, flags: Formatted<AuditOptions>) => (await actions()).audit({ ...flags, dir }));
}
