import type { Command } from 'commander';
import { wantsColor } from './color.js';

export function registerExplain(program: Command): void {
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
      process.stdout.write(explain(id, { color: wantsColor(), columns: process.stdout.columns }));
    });
}
