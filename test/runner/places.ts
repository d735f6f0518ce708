import fs from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { vitest } from '../../src/frameworks/vitest/index.js';
import { DEFAULT_CONFIG } from '../../src/project/config/defaults.js';
import { openRunner } from '../../src/runner/runner.js';
import { openSandbox } from '../../src/sandbox/sandbox.js';
import { makeProject, scratchFolder } from '../support/project.js';

export function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Runner options for a new project, whose copies are made in a temp folder of their own. `copies` lists them. */
export function projectOptions(files, { config = {}, packages, ...options } = {}) {
  const [root, temp] = [makeProject(files, { packages }), scratchFolder()];
  stubEnv({ TMPDIR: temp, TEMP: temp });
  return {
    root,
    frameworks: [vitest],
    configFile: config.vitestConfig ?? null,
    config: { ...DEFAULT_CONFIG, ...config },
    ...options,
    copies: () => fs.readdirSync(temp),
  };
}

async function sandboxOn(options) {
  const sandbox = await openSandbox(options);
  onTestFinished(sandbox.close);
  return sandbox;
}

export const sandboxOf = (files, options = {}) => sandboxOn(projectOptions(files, options));

export async function runnerOn(options) {
  const runner = await openRunner(options);
  onTestFinished(runner.close);
  return runner;
}

export const fileRef = (file) => ({ file, project: '' });
