import { realpathSync } from 'node:fs';
import type { Command } from 'commander';
import { readHistory } from '../report/history.js';
import type { Format } from '../report/options.js';
import { mergeShards } from '../review/merge.js';
import { readShards } from '../review/shard-file.js';
import { SHARED_FLAGS } from './flags.js';
import { checkOutFolder } from './out-folder.js';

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
