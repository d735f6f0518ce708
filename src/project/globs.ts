import picomatch from 'picomatch';

/** Matches project paths against globs as people type them: a folder stands for all in it, `./` is optional, and `!` takes away. */
export function globMatcher(globs: string[]): (file: string) => boolean {
  const matcherOf = (patterns: string[]): ((file: string) => boolean) => {
    const plain = patterns.map((glob) =>
      glob
        .replace(/^\.?\//, '')
        .replace(/\/$/, '')
        .replace(/^\.?$/, '**'),
    );
    const matches = picomatch(
      plain.flatMap((glob) => [glob, `${glob}/**/*`]),
      { dot: true },
    );
    // Route folders such as `(shop)` and `[id]` would otherwise be read as patterns alone.
    return (file) => matches(file) || plain.some((glob) => file.startsWith(`${glob.replace(/\/\*\*(\/\*)?$/, '')}/`));
  };
  const isNegated = (glob: string): boolean => /^!(?!\()/.test(glob);
  const wanted = matcherOf(globs.filter((glob) => !isNegated(glob)));
  const unwanted = matcherOf(globs.filter(isNegated).map((glob) => glob.slice(1)));
  return (file) => wanted(file) && !unwanted(file);
}
