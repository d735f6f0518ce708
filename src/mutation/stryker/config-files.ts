/** In the order in which Stryker looks for them. Apart from their reader, which is slow to load. */
export const STRYKER_CONFIG_FILES = ['stryker.conf', 'stryker.config', '.stryker.conf', '.stryker.config'].flatMap(
  (stem) => ['json', 'js', 'mjs', 'cjs'].map((extension) => `${stem}.${extension}`),
);
