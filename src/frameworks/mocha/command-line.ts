/** Options that say how to watch, report or spread the files. */
const NOT_ABOUT_THE_TESTS =
  /^(-[bcCwpRjO]|--(no-)?(bail|colors?|watch\S*|parallel|jobs|reporter\S*|inspect\S*|growl))(=|$)/;
const TAKES_VALUE = /^(-[RjO]|--(watch-\w+|jobs|reporter(-options?)?))$/;

/** The last of two flags holds, and any flag holds over the config. */
export const ONE_PLAIN_RUN = ['--no-watch', '--no-parallel', '--no-bail', '--no-fail-zero'];

export function suiteArguments(args: string[]): string[] {
  return args.filter((word, at) => !NOT_ABOUT_THE_TESTS.test(word) && !TAKES_VALUE.test(args[at - 1] ?? ''));
}

/** Mocha adds the files on its command line to those of its config. This takes the others out again. */
export function ignoringOthers(files: string[]): string[] {
  const globs = files.map((file) => file.replace(/^\//, '').replace(/[()[\]{}*?!+@]/g, '\\$&'));
  return files.length === 0
    ? []
    : [
        '--ignore',
        `!**/${globs.length > 1 ? `@(${globs.map((glob) => glob.split('/').at(-1)).join('|')})` : globs[0]}`,
      ];
}
