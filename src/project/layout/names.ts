// What the name and place of a file say about it.
import { CONFIG_TOOLS, FRAMEWORKS, IN_SOURCE_FLAGS, oneOf } from '../../frameworks/conventions.js';

const FRAMEWORK_NAME = oneOf(FRAMEWORKS.flatMap(({ binaries }) => binaries.slice(0, 1)));
const IN_SOURCE_GUARD = new RegExp(String.raw`^[ \t]*if\s*\(\s*\(?import\.meta\b.*\.${oneOf(IN_SOURCE_FLAGS)}\b`, 'm');
const TOOL_CONFIG = new RegExp(
  String.raw`(^|/)(${oneOf(CONFIG_TOOLS)}|webpack|rollup|babel|eslint|playwright|tsup|tailwind|postcss)(\.[\w-]+)*\.config\.[^/]+$`,
);

export const isCode = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file) && !/\.d(\.\w+)?\.[cm]?ts$/.test(file);
/** Its code is not set apart in script elements, and is no JavaScript as it stands. */
export const isDialect = (file: string): boolean => /\.(gjs|gts|marko|coffee|civet|imba)$/.test(file);
/** Only a compiler of its own can read it. */
export const isComponent = (file: string): boolean => /\.(vue|svelte|astro|riot)$/.test(file) || isDialect(file);

export const isCodeOrComponent = (file: string): boolean => isCode(file) || isComponent(file);

/** The frameworks' default pattern, and Nest's `.e2e-spec`. */
export const hasTestName = (file: string): boolean => /\.(\w+-)?(test|spec)\.[cm]?[jt]sx?$/.test(file);

const LOOSE_TEST_NAME = /((^|[/._-])(tests?|specs?)|[a-z0-9](Tests?|Spec))\.[cm]?[jt]sx?$|(^|\/)test[_-][^/]+$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests?__|e2e|cypress|playwright|(unit|integration|e2e|type)[-_]tests?)\//;
const DECLARES_A_TEST = /^[ \t]*(describe|suite|it|test)(\.\w+)*\s*(\(\s*['"`]|\.(each|for)\b)/m;

/** A test by its name, or by a looser name or its folder together with its text. */
export function looksLikeTest(file: string, read: (file: string) => string | null): boolean {
  if (!isCode(file)) return false;
  return (
    hasTestName(file) ||
    ((LOOSE_TEST_NAME.test(file) || TEST_FOLDER.test(file)) && DECLARES_A_TEST.test(withoutTemplates(read(file))))
  );
}

/** Only comments that start a line go: elsewhere, their marks may be part of a string. */
export function withoutComments(text: string): string {
  return text.replace(/^[ \t]*(\/\*[\s\S]*?\*\/|\/\/.*)/gm, '');
}

/** A template may hold a sample of a test. */
function withoutTemplates(text: string | null): string {
  return withoutComments(text ?? '').replace(/`[^`\\]*(?:\\[\s\S][^`\\]*)*`/g, '``');
}

export const hasInSourceTests = (text: string | null): boolean => IN_SOURCE_GUARD.test(text ?? '');

export const isTypeTest = (file: string): boolean => /\.(test-d|spec-d|tst)\.\w+$/.test(file);

const STAND_IN_FOLDER = /(^|\/)(__mocks?__|__fixtures?__|__testfixtures__|__snapshots__|__stubs__|test-?data)\//;
const STAND_IN_NAME = /\.(cy|e2e|bench|benchmark|stories|story|mocks?|fixtures?|stubs?)\.\w+$/;

/** Never production code, whoever imports it. */
export const isTestMaterial = (file: string): boolean =>
  hasTestName(file) ||
  (isComponent(file) && /\.(test|spec)\.\w+$/.test(file)) ||
  STAND_IN_FOLDER.test(file) ||
  isTypeTest(file) ||
  STAND_IN_NAME.test(file);

export const isFixture = (file: string): boolean => /(^|\/)(_*(test-?)?fixtures?_*|test-?data)\//.test(file);
export const isInMockFolder = (file: string): boolean => /(^|\/)_*mocks?_*\//.test(file);

const HELPER_WORDS = 'utils?|utilities|helpers?|support|setup|data|fixtures?|mocks?|kit|harness|factor(y|ies)';
const HELPER_NAME = new RegExp(
  `(^|[/._-])((${FRAMEWORK_NAME}|test(s|ing)?)[._-]?(${HELPER_WORDS})|setup[._-]?(tests?|${FRAMEWORK_NAME})|testing|fixtures?|mocks?)(/|\\.\\w+$)`,
  'i',
);

/** A helper of the tests, unless production code imports it. */
export const hasHelperName = (file: string): boolean =>
  TEST_FOLDER.test(file) || HELPER_NAME.test(file) || isFixture(file) || isInMockFolder(file);

const TOP_SIDE_FOLDER =
  /^(scripts?|tools?|tooling|docs?|documentation|website|samples?|playgrounds?|sandbox|templates?|perf|public|static|assets|reports|coverage|te?mp|dist|build|out|storybook-static|migrations|seeds)\//;
const SIDE_FOLDER = /(^|\/)(\.[^/]+|_*(examples?|demos?|bench(e?s|marks?)?|stories)_*)\//;

/** Beside the product, unless the product or a test imports it. The path is from the folder of its package. */
export const isBesideProduct = (inPackage: string): boolean =>
  TOP_SIDE_FOLDER.test(inPackage) || SIDE_FOLDER.test(inPackage) || /\.(min|bundle)\.[cm]?js$/.test(inPackage);

/** A workspace that shows the product to people, if it is private and has no tests. */
export const isShowcase = (dir: string): boolean => /\/(playgrounds?|docs|storybook)$/.test(dir);

/** The path is from the folder of its package: `src/database.config.ts` is a source. */
export const isToolConfig = (inPackage: string): boolean =>
  /^(\.[^/]+|[^/]+\.(config|conf|workspace)(\.[\w-]+)*\.\w+|(gulp|grunt|danger|plop|knex|jake)file\.[^/]+)$/i.test(
    inPackage,
  ) || TOOL_CONFIG.test(inPackage);

/** Files that frameworks expect at the top of a package, even beside a `src` folder. */
export const isUsualEntry = (inPackage: string): boolean =>
  /^(index|main|app|server|cli|middleware|worker|handler)\.\w+$/i.test(inPackage);
