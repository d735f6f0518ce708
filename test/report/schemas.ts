import fs from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';

const resolve = createRequire(import.meta.url).resolve;

const SCHEMAS = {
  'report.json': '../../schemas/report.schema.json',
  'mutation.json': 'mutation-testing-report-schema/mutation-testing-report-schema.json',
  'report.sarif': '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json',
};

/** Where the text of a report file breaks its published schema. */
export function schemaErrors(file, text) {
  // The SARIF schema names draft 4, but for `id` uses nothing that draft 7 reads otherwise.
  const schema = { ...JSON.parse(fs.readFileSync(resolve(SCHEMAS[file]), 'utf8')), $schema: undefined, id: undefined };
  const validate = addFormats(new Ajv({ strict: false, allErrors: true, unicodeRegExp: false })).compile(
    JSON.parse(JSON.stringify(schema)),
  );
  validate(JSON.parse(text));
  return (validate.errors ?? []).map(({ instancePath, message }) => `${instancePath} ${message}`);
}
