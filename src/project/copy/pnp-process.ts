// The child process that asks a Plug'n'Play manifest, its one argument, for the packages of each workspace.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { PnpPackage, PnpWorkspaces } from './plug-and-play.js';

interface Manifest {
  setup(): void;
  getDependencyTreeRoots(): object[];
  getLocator(name: string, reference: unknown): object;
  getPackageInformation(locator: object): { packageLocation: string; packageDependencies: Map<string, unknown> };
}

const manifest = createRequire(import.meta.url)(process.argv[2]!) as Manifest;
manifest.setup();

function describe(name: string, reference: unknown): [string, PnpPackage][] {
  try {
    const dir = path.resolve(manifest.getPackageInformation(manifest.getLocator(name, reference)).packageLocation);
    const text = fs.readFileSync(path.join(dir, 'package.json'), 'utf8');
    const { version, bin = {} } = JSON.parse(text) as { version: string; bin?: string | Record<string, string> };
    const bins = Object.entries(typeof bin === 'string' ? { [name]: bin } : bin);
    const placed = bins.map(([each, file]) => [path.basename(each), path.join(dir, file)] as const);
    return [[name, { dir, version, bins: Object.fromEntries(placed) }]];
  } catch {
    // A peer that nobody provides, or a package for another platform.
    return [];
  }
}

const workspaces: PnpWorkspaces = {};
for (const locator of manifest.getDependencyTreeRoots()) {
  const { packageLocation, packageDependencies } = manifest.getPackageInformation(locator);
  const packages = [...packageDependencies].flatMap(([name, reference]) => describe(name, reference));
  workspaces[path.resolve(packageLocation)] = Object.fromEntries(packages);
}
process.stdout.write(JSON.stringify(workspaces));
