// Writes the files that are made from the tables in src.
import fs from 'node:fs';
import { configJsonSchema } from '../dist/src/project/config/schema.js';
import { rulesPage } from '../dist/src/report/reference/rules-page.js';
import { reportJsonSchema } from './report-schema.mjs';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const FILES = {
  'docs/rules.md': rulesPage(),
  'schemas/config.schema.json': json(configJsonSchema()),
  'schemas/report.schema.json': json(reportJsonSchema()),
};

for (const [name, content] of Object.entries(FILES)) fs.writeFileSync(new URL(`../${name}`, import.meta.url), content);
