import fs from 'node:fs';
import path from 'node:path';
import type { Coverage, Ratio } from '../model/run.js';
import { byText, projectPath } from '../project/paths.js';

/** The part of Istanbul's JSON that every coverage provider writes. */
interface FileCoverage {
  statementMap: Record<string, { start: { line: number } }>;
  s: Record<string, number>;
  b: Record<string, number[]>;
}

export function readCoverage(
  folder: string,
  dir: string,
  sources: string[],
  source: Coverage['source'],
): Coverage | null {
  const report = path.join(folder, 'coverage-final.json');
  if (!fs.existsSync(report)) return null;
  const wanted = new Set(sources);
  const files: Coverage['files'] = {};
  for (const [absolute, { statementMap, s, b }] of Object.entries(
    JSON.parse(fs.readFileSync(report, 'utf8')) as Record<string, FileCoverage>,
  )) {
    const file = projectPath(dir, absolute);
    const statements = Object.entries(statementMap).map(([id, { start }]): [number, boolean] => [
      start.line,
      (s[id] ?? 0) > 0,
    ]);
    if (wanted.has(file))
      files[file] = fileCoverage(
        statements,
        Object.values(b)
          .flat()
          .map((count) => count > 0),
      );
  }
  return Object.keys(files).length > 0 ? sumCoverage(source, files) : null;
}

/** A line is covered when any statement that starts on it ran. */
export function fileCoverage(
  statements: [line: number, ran: boolean][],
  branches: boolean[],
): Coverage['files'][string] {
  const lines = new Map<number, boolean>();
  for (const [line, ran] of statements) lines.set(line, ran || lines.get(line) === true);
  const uncoveredLines = [...lines]
    .filter(([, ran]) => !ran)
    .map(([line]) => line)
    .sort((a, b) => a - b);
  return {
    lines: { covered: lines.size - uncoveredLines.length, total: lines.size },
    branches: { covered: branches.filter(Boolean).length, total: branches.length },
    uncoveredLines,
  };
}

export function sumCoverage(source: Coverage['source'], files: Coverage['files']): Coverage {
  const sum = (kind: 'lines' | 'branches'): Ratio =>
    Object.values(files).reduce(
      (all, file) => ({ covered: all.covered + file[kind].covered, total: all.total + file[kind].total }),
      { covered: 0, total: 0 },
    );
  return {
    source,
    lines: sum('lines'),
    branches: sum('branches'),
    files: Object.fromEntries(Object.entries(files).sort(([a], [b]) => byText(a, b))),
  };
}
