// Starts a script's shell from Node, so that the guard sees what its command line reads.
import { spawnSync } from 'node:child_process';

process.exit(spawnSync(process.argv[2]!, { shell: true, stdio: 'ignore' }).status ?? 1);
