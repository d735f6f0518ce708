import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from './project.js';

export const manifestOf = (scripts, more = {}) => JSON.stringify({ private: true, type: 'module', scripts, ...more });

/** Works as `dotenv FILE -- COMMAND` does. */
export const ENV_WRAPPER = `import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { parseEnv } from 'node:util';
const [file, program, ...args] = process.argv.slice(2);
const env = { ...process.env, ...parseEnv(fs.readFileSync(file, 'utf8')) };
process.exit(spawnSync(program, args, { env, stdio: 'inherit' }).status);
`;

/** Lets a project's scripts start its Vitest, and these stand-ins for other packages, by name. */
export function withPrograms(dir, programs = {}) {
  const link = (name, target) => {
    fs.mkdirSync(path.join(dir, 'node_modules/.bin'), { recursive: true });
    fs.symlinkSync(`../${name}/${target}`, path.join(dir, 'node_modules/.bin', name));
  };
  link('vitest', 'vitest.mjs');
  for (const [name, code] of Object.entries(programs)) {
    writeFiles(dir, { [`node_modules/${name}/bin.mjs`]: `#!/usr/bin/env node\n${code}` });
    fs.chmodSync(path.join(dir, 'node_modules', name, 'bin.mjs'), 0o755);
    link(name, 'bin.mjs');
  }
  return dir;
}
