export function readJson(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

export const data = readJson('page-data');

export const mutantById = new Map(data.mutants.map((mutant) => [mutant.id, mutant]));
export const ruleById = new Map(data.rules.map((rule) => [rule.id, rule]));
export const linesByFile = new Map(data.lines.files);
