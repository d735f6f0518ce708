/** The exit code of a command that fails or cannot decide. A coding agent would take 2 from its hook as an order to go on. */
export const NO_VERDICT = process.argv[2] === 'hook' ? 1 : 2;
