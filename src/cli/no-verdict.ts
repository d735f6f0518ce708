let command = process.argv[2];

/** Until the arguments are parsed, the first one stands for the command. */
export function noteCommand(name: string): void {
  command = name;
}

/** The exit code of a command that fails or cannot decide. A coding agent would take 2 from its hook as an order to go on. */
export function noVerdict(): number {
  return command === 'hook' ? 1 : 2;
}
