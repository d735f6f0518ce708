/** Where npm, pnpm, Yarn 1 and Bun put our binary. */
export const OWN_BIN = 'node_modules/.bin/test-architect';

/** Stands for a secret in whatever is shown or stored. */
export const REDACTED = '<secret>';

/** How the commands that a review offers begin. */
export interface Commands {
  /** Reviews the project again, from the folder where the review was started. Flags may follow. */
  review: string;
  /** Starts the project's own copy from that folder, for one of our other commands. Absent when it has none. */
  start?: string;
  /** What goes before a project path to name that file in these commands. */
  prefix?: string;
}

/** One word of a command that the user may paste into a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The command that reviews the project again with these flags. */
export function reviewAgain(commands: Commands | undefined, flags: string[]): string {
  return [commands?.review ?? OWN_BIN, ...flags.map(shellWord)].join(' ');
}

export function reviewOfFile(commands: Commands | undefined, file: string, flags: string[]): string {
  return reviewAgain(commands, [`${commands?.prefix ?? ''}${file}`.replace(/^(?=-)/, './'), ...flags]);
}
