import { fileURLToPath } from 'node:url';
import { vitest } from '../../../dist/src/frameworks/vitest/index.js';

export const framework = {
  conventions: vitest.conventions,
  find: (root) => ({ ...vitest.find(root), canWarm: false }),
  host: fileURLToPath(new URL('host.js', import.meta.url)),
  canReorder: false,
};
