import fs from 'node:fs';
import path from 'node:path';
import type { Vitest } from 'vitest/node';
import { builtModule } from '../../project/own-package.js';
import type { WorkerOptions } from '../protocol.js';

/** Has every project's workers use a runner that extends their usual one and takes trials. */
export function installRunner(vitest: Vitest, options: WorkerOptions): void {
  const [major = 0, minor = 0] = options.vitest.version.split('.').map(Number);
  const stock =
    major > 4 || (major === 4 && minor >= 1)
      ? "{ TestRunner as Base } from 'vitest'"
      : "{ VitestTestRunner as Base } from 'vitest/runners'";
  const attach = JSON.stringify(builtModule('runner/worker/attach.js'));
  vitest.projects.forEach(({ config }, index) => {
    const file = path.join(options.places.scratch, `runner-${index}.mjs`);
    // Node loads the worker code itself, so the project's plugins and mocks never see it.
    fs.writeFileSync(
      file,
      `import ${config.runner ? `Base from ${JSON.stringify(config.runner)}` : stock};
import { vi } from 'vitest';
const { attach } = process.getBuiltinModule('node:module').createRequire(${attach})(${attach});
export default class extends Base {
  constructor(config) {
    super(config);
    attach(this, { global: globalThis, vi }, ${JSON.stringify(options)});
  }
}
`,
    );
    config.runner = file.split(path.sep).join('/');
  });
}
