import { existsSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { shellWord } from '../../model/shell.js';
import { readManifest } from '../../project/manifest.js';
import { toolLauncher } from '../../project/own-command.js';
import { foldersUpFrom, projectPath } from '../../project/paths.js';
import { isRecord } from '../../project/user-json.js';
import type { Runner } from '../../runner/trial.js';
import { UNTOUCHED } from '../../sandbox/sandbox.js';
import { shorten } from '../words.js';
import type { AuditFinding } from './audit-result.js';
import { TOOLS, type Tool } from './quality-tools.js';

const TIME_LIMIT_MS = 300_000;

function findBin(root: string, tool: Tool): string | null {
  const folder = foldersUpFrom(root)
    .map((dir) => path.join(dir, 'node_modules', tool.package))
    .find((dir) => existsSync(dir));
  const { bin } = folder ? readManifest(folder) : {};
  const script = isRecord(bin) ? bin[tool.bin] : bin;
  return folder && typeof script === 'string' ? path.join(folder, script) : null;
}

interface Quality {
  findings: AuditFinding[];
  commands: string[];
  notes: string[];
}

/** Step F. The tools run in the runner's copy, where their caches do no harm, and can only warn. */
export async function runQualityTools(
  root: string,
  runner: Runner,
  files: string[],
  signal?: AbortSignal,
): Promise<Quality> {
  const quality: Quality = { findings: [], commands: [], notes: [] };
  const copy = runner.dir;
  const installed = TOOLS.map((tool) => ({ tool, bin: findBin(root, tool) })).filter(
    ({ bin }) => bin !== null && files.length > 0,
  );
  // The copy still holds the probes or the base's sources of its last run.
  if (installed.length > 0) await runner.restart(UNTOUCHED);
  for (const { tool, bin } of installed) {
    for (const args of tool.runs(copy, files)) {
      const options = {
        cwd: copy,
        reject: false,
        stdin: 'ignore',
        timeout: TIME_LIMIT_MS,
        cancelSignal: signal,
        env: { NO_COLOR: '1', FORCE_COLOR: undefined },
      } as const;
      const { failed, stdout, stderr } = await execa(process.execPath, [bin!, ...args], options);
      signal?.throwIfAborted();
      const problems = tool.read(stdout);
      quality.commands.push([toolLauncher(root, tool.package), ...[tool.bin, ...args].map(shellWord)].join(' '));
      if (failed && !problems)
        quality.notes.push(
          `${tool.bin} could not check the changed files: ${shorten((stderr || stdout).replaceAll(copy, '.'), 200)}`,
        );
      for (const { file, line, message } of problems ?? []) {
        const file_path = projectPath(copy, path.resolve(copy, file));
        if (files.includes(file_path))
          quality.findings.push({
            step: 'F',
            severity: 'WARNING',
            task: null,
            file_path,
            line_number: line,
            message: `${tool.bin}: ${message}`,
          });
      }
    }
  }
  if (quality.commands.length === 0)
    quality.notes.push(`Quality metrics skipped — ${files.length > 0 ? 'no tools detected' : 'no code file changed'}`);
  return quality;
}
