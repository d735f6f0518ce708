import { type Command, Option } from 'commander';
import type { InitOptions } from './init-files.js';

export function registerInit(program: Command): void {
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
      const { initialise } = await import('./init-files.js');
      process.stdout.write(await initialise(dir, options));
    });
}
