import fs from 'node:fs';
import path from 'node:path';
import { FINER_MUTATORS } from '../../dist/mutators/index.js';
import { readJson } from '../replay/runs.mjs';

const FINER = FINER_MUTATORS.map(({ name }) => name);
const percent = (share) => `${Math.round(share * 100)}%`;
const coupledBy = (fixes, counts) =>
  fixes.filter(({ mutants }) => mutants.some((mutant) => mutant.isCoupled && counts(mutant))).length;

function printProject(name, fixes) {
  const share = (counts) => `${coupledBy(fixes, counts)} (${percent(coupledBy(fixes, counts) / fixes.length)})`;
  const warned = fixes.flatMap(({ warning }) => warning ?? []);
  const mean = (ranking) => percent(warned.reduce((sum, each) => sum + each[ranking], 0) / warned.length);
  console.log(`\n${name}: ${fixes.length} fixes`);
  console.log(
    `  coupled: ${share(() => true)}; by Stryker's mutants alone: ${share(({ engine }) => engine === 'stryker')}`,
  );
  for (const finer of FINER) {
    const own = ({ mutator }) => mutator === finer;
    const alone = fixes.filter((fix) => coupledBy([fix], ({ mutator }) => !FINER.includes(mutator)) === 0);
    const made = fixes.flatMap(({ mutants }) => mutants).filter(own).length;
    console.log(
      `    ${finer}: ${made} mutants, ${coupledBy(fixes, own)} fixes, ${coupledBy(alone, own)} that the others miss`,
    );
  }
  if (warned.length > 0)
    console.log(
      `  functions above the faulty one, mean of ${warned.length}: by risk ${mean('risk')}, risk and churn ${mean('riskAndChurn')}, size ${mean('size')}, uncovered lines ${mean('uncovered')}`,
    );
}

export function printFigures(out) {
  const projects = fs.readdirSync(out).map((name) => [
    name,
    fs
      .readdirSync(path.join(out, name))
      .map((file) => readJson(path.join(out, name, file)))
      .filter(({ skipped }) => !skipped),
  ]);
  for (const [name, fixes] of projects) printProject(name, fixes);
  if (projects.length > 1)
    printProject(
      'Together',
      projects.flatMap(([, fixes]) => fixes),
    );
}
