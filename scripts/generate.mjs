// Writes the files that are made from the tables in src. With --check, names those that are out of date instead.
import fs from 'node:fs';
import { configJsonSchema } from '../dist/src/project/config/schema.js';
import { rulesPage } from '../dist/src/report/reference/rules-page.js';
import { reportJsonSchema } from '../dist/src/report/schema.js';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const FILES = {
  'docs/rules.md': rulesPage(),
  'schemas/config.schema.json': json(configJsonSchema()),
  'schemas/report.schema.json': json(reportJsonSchema()),
};

for (const [name, content] of Object.entries(FILES)) {
  const file = new URL(`../${name}`, import.meta.url);
  if (!process.argv.includes('--check')) fs.writeFileSync(file, content);
  else if (fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n') !== content) {
    console.log(`${name} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}
