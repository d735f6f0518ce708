import { frameworkContract } from './contract.js';

frameworkContract({
  packages: ['vitest', 'jsdom'],
  depth: 'full',
  configOf: (folders) =>
    folders[0][1] ? { 'vitest.config.mjs': "export default { test: { projects: ['packages/*'] } };" } : {},
});
