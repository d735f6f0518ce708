import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { discoverProject } from '../../src/project/discover.js';

/** Discovers a project as `--static` does, or else with what Vitest would report. */
export function discover(root, { config = {}, vitest = null, ...options } = {}) {
  const reported = vitest && {
    testFiles: [],
    supportFiles: [],
    aliases: [],
    coverage: { provider: null, globs: [] },
    leftOut: [],
    runners: [{ name: 'vitest', version: '4.1.0' }],
    ...vitest,
  };
  return discoverProject({ root, config: { ...DEFAULT_CONFIG, ...config }, info: reported, ...options });
}
