import { existsSync } from 'node:fs';
import path from 'node:path';
import { isRecord, parseUserJson, readUserText } from './user-files.js';

/** A package.json. Nothing in it is trusted to have its usual type. */
export type Manifest = Record<string, unknown>;

/** Empty when the folder has no package.json. */
export function readManifest(dir: string): Manifest {
  const file = path.join(dir, 'package.json');
  if (!existsSync(file)) return {};
  const manifest = parseUserJson(readUserText(file), file, 'Mend it and run again.');
  return isRecord(manifest) ? manifest : {};
}

/** For a package.json that may be broken on purpose, as in a fixture or a template. */
export function manifestFromText(text: string | null): Manifest {
  try {
    const manifest = parseUserJson(text ?? '{}', 'package.json', '');
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}

export function isWorkspaceRoot(dir: string): boolean {
  try {
    return existsSync(path.join(dir, 'pnpm-workspace.yaml')) || 'workspaces' in readManifest(dir);
  } catch {
    return false;
  }
}

/** Every string inside a field, however deep. */
export function stringsIn(field: unknown): string[] {
  if (typeof field === 'string') return [field];
  return typeof field === 'object' && field !== null ? Object.values(field).flatMap(stringsIn) : [];
}

export function dependenciesOf(manifest: Manifest): string[] {
  return [manifest.dependencies, manifest.devDependencies].filter(isRecord).flatMap(Object.keys);
}
