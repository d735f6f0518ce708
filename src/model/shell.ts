/** Where npm, pnpm, Yarn 1 and Bun put our binary. */
export const OWN_BIN = 'node_modules/.bin/test-architect';

/** How the commands that a review offers begin. */
export interface Commands {
  /** Reviews the project again, from the folder where the review was started. Flags may follow. */
  review: string;
  /** Starts the project's own copy from that folder, for one of our other commands. Absent when it has none. */
  start?: string;
  /** Runs another of the project's tools, from the project's folder. */
  exec: string;
}

/** One word of a command that the user may paste into a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The plain command that runs these test files, or the whole suite. `configFile` is the config's `vitestConfig`. */
export function vitestRun(configFile: string | null | undefined, files: string[] = [], exec = 'npx'): string {
  const words = [
    ...files.map((file) => (file.startsWith('-') ? `./${file}` : file)),
    ...(configFile ? ['--config', configFile] : []),
  ];
  return [`${exec} vitest run`, ...words.map(shellWord)].join(' ');
}

/** The command that reviews the project again with these flags. */
export function reviewAgain(commands: Commands | undefined, flags: string[]): string {
  return [commands?.review ?? OWN_BIN, ...flags.map(shellWord)].join(' ');
}

/** Puts each `vitestRun` in a command or a sentence into the words of the project's package manager. */
export function withLauncher(text: string, exec: string): string {
  return text.replace(/(?<=^|`|&& )npx(?= vitest run\b)/g, exec);
}
