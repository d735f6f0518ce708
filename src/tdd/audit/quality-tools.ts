import { execa } from 'execa';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ts } from 'ts-morph';
import { shellWord } from '../../model/shell.js';
import { readManifest } from '../../project/manifest.js';
import { toolLauncher } from '../../project/own-command.js';
import { foldersUpFrom, projectPath } from '../../project/paths.js';
import { isRecord } from '../../project/user-files.js';
import type { Runner } from '../../runner/trial.js';
import { UNTOUCHED } from '../../sandbox/sandbox.js';
import { shorten } from '../words.js';
import type { AuditFinding } from './audit-result.js';

interface Problem {
  file: string;
  line: number;
  message: string;
}

/** How to call a linter or type checker, and how to read what it prints. */
export interface Tool {
  package: string;
  bin: string;
  /** One list of arguments for each run; none when the project does not set the tool up. */
  runs(dir: string, files: string[]): string[][];
  /** Null when the output is not a report. */
  read(output: string): Problem[] | null;
}

/** Keeps a command line within what Windows accepts. */
const FILES_AT_ONCE = 100;

const inBatches = (flags: string[], files: string[]): string[][] =>
  Array.from({ length: Math.ceil(files.length / FILES_AT_ONCE) }, (_, batch) => [
    ...flags,
    ...files.slice(batch * FILES_AT_ONCE, (batch + 1) * FILES_AT_ONCE).map((file) => `./${file}`),
  ]);

function readEslint(output: string): Problem[] | null {
  // A config file may print something of its own first.
  const report = /^\[(?:\{"filePath".*\})?\]$/m.exec(output)?.[0];
  if (report === undefined) return null;
  const results = JSON.parse(report) as {
    filePath: string;
    messages: { line?: number; message: string; ruleId: string | null }[];
  }[];
  // A message without a line only says that the file is ignored.
  return results.flatMap(({ filePath, messages }) =>
    messages.flatMap(({ line, message, ruleId }) =>
      line ? { file: filePath, line, message: ruleId ? `${message} (${ruleId})` : message } : [],
    ),
  );
}

function readLines(output: string, pattern: RegExp): Problem[] | null {
  const problems = [...output.matchAll(pattern)].map(({ groups }) => ({
    file: groups!.file!,
    line: Number(groups!.line),
    message: groups!.message!.trim(),
  }));
  return problems.length > 0 ? problems : null;
}

const readAnnotations = (output: string): Problem[] | null =>
  readLines(output, /^::(?:error|warning) .*?\bfile=(?<file>[^,]+),line=(?<line>\d+).*?::(?<message>.*)/gm);

/** The configs that include a changed file. A config that only refers to others would check nothing. */
function typeCheckRuns(dir: string, files: string[]): string[][] {
  const wanted = new Set(files);
  const nearest = files.flatMap(
    (file) => ts.findConfigFile(path.dirname(path.join(dir, file)), ts.sys.fileExists) ?? [],
  );
  const configs = new Set(nearest.filter((config) => !projectPath(dir, config).startsWith('..')));
  const runs: string[][] = [];
  for (const config of configs) {
    const parsed = ts.getParsedCommandLineOfConfigFile(
      config,
      {},
      { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} },
    );
    for (const reference of parsed?.projectReferences ?? []) configs.add(ts.resolveProjectReferencePath(reference));
    if (parsed?.fileNames.some((file) => wanted.has(projectPath(dir, file))))
      runs.push(['--noEmit', '--pretty', 'false', '-p', projectPath(dir, config)]);
  }
  return runs;
}

export const TOOLS: Tool[] = [
  { package: 'eslint', bin: 'eslint', runs: (_, files) => inBatches(['--format', 'json'], files), read: readEslint },
  {
    package: 'oxlint',
    bin: 'oxlint',
    runs: (_, files) => inBatches(['--format', 'github'], files),
    read: readAnnotations,
  },
  {
    package: '@biomejs/biome',
    bin: 'biome',
    runs: (_, files) => inBatches(['lint', '--reporter=github'], files),
    read: readAnnotations,
  },
  {
    package: 'typescript',
    bin: 'tsc',
    runs: typeCheckRuns,
    read: (output) => readLines(output, /^(?<file>\S.*?)\((?<line>\d+),\d+\): error (?<message>.*)/gm),
  },
];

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

interface InstalledTool {
  tool: Tool;
  bin: string;
}

/** None when there is no file to check. */
export function toolsFor(root: string, files: string[]): InstalledTool[] {
  return TOOLS.flatMap((tool) => {
    const bin = files.length > 0 && findBin(root, tool);
    return bin ? { tool, bin } : [];
  });
}

/** Step F. The tools run in the runner's copy, where their caches do no harm, and can only warn. */
export async function runQualityTools(
  root: string,
  runner: Runner,
  files: string[],
  signal?: AbortSignal,
): Promise<Quality> {
  const installed = toolsFor(root, files);
  // The copy still holds the probes or the base's sources of its last run.
  if (installed.length > 0) await runner.restart(UNTOUCHED);
  return checkWithTools(installed, { root, copy: runner.dir }, files, signal);
}

export async function checkWithTools(
  installed: InstalledTool[],
  { root, copy }: { root: string; copy: string },
  files: string[],
  signal?: AbortSignal,
): Promise<Quality> {
  const quality: Quality = { findings: [], commands: [], notes: [] };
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
      const { failed, stdout, stderr } = await execa(process.execPath, [bin, ...args], options);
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
