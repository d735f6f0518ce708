/** Runs when a review has gone without closing a sandbox, whose scratch folder is the one argument. */
import { endProcesses } from './processes.js';

await endProcesses(process.argv[2]!);
