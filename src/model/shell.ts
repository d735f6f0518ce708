/** One word of a command that the user may paste into a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The plain command that runs these test files, or the whole suite. `configFile` is the config's `vitestConfig`. */
export function vitestRun(configFile: string | null | undefined, files: string[] = []): string {
  const words = [...files.map((file) => (file.startsWith('-') ? `./${file}` : file)), ...(configFile ? ['--config', configFile] : [])];
  return ['npx vitest run', ...words.map(shellWord)].join(' ');
}
