import picomatch from 'picomatch';

/**
 * The project's files that a name in a table may mean: the path itself, a path that ends in it, a path from a folder
 * above the project, or a glob. Letter case counts only when it tells two files apart.
 */
export function findFiles(name: string, files: string[], root: string): string[] {
  const rootPath = `${root.replaceAll('\\', '/')}/`;
  const ways = (fold: (text: string) => string): ((file: string) => boolean)[] => {
    const wanted = fold(name.normalize().replace(/^(?:\.{3}|…)\//, ''));
    const hasEnding = /\.(?:test|spec)$/.test(wanted)
      ? (file: string) => file.replace(/\.\w+$/, '')
      : (file: string) => file;
    const pathOf = (file: string) => hasEnding(fold(file.normalize()));
    const isMatch = wanted.includes('*') ? picomatch([wanted, `**/${wanted}`], { dot: true }) : () => false;
    return [
      (file) => pathOf(file) === wanted,
      (file) => `/${fold(rootPath)}${pathOf(file)}`.endsWith(wanted.startsWith('/') ? wanted : `/${wanted}`),
      (file) => isMatch(pathOf(file)),
    ];
  };
  for (const matches of [...ways((text) => text), ...ways((text) => text.toLowerCase())]) {
    const found = files.filter(matches);
    if (found.length > 0) return found;
  }
  return [];
}
