const VENDORED_PATH = /(^|\/)(vendored|third[-_]party)\/|(^|^src\/|^lib\/)vendor\/|\.min\.[cm]?js$/;
const GENERATED_PATH = /(^|\/)(__generated__|generated)\/|[._](generated|gen|pb)\.[cm]?[jt]sx?$/;
const GENERATED_NOTE =
  /@generated\b|\bdo not (edit|modify) (this file|manually|by hand|directly)|\bdo not (edit|modify)\W*$|\b(file|code) (is|was|has been) (auto-?|automatically )?generated|^\W*(auto-?generated|(code |automatically )?generated (by|code|file|from))/im;
const LEADING_COMMENTS = /^(?:\s+|#!.*|\/\/.*|\/\*[^]*?\*\/)*/;
const MINIFIED_LINE_LENGTH = 1000;

/** Why a file is not the project's own handwritten code, if it is not. */
export function generatedReason(file: string, text: string): string | undefined {
  if (VENDORED_PATH.test(file)) return 'vendored code';
  if (GENERATED_PATH.test(file) || GENERATED_NOTE.test(headerOf(text))) return 'generated code';
  return text.length / text.split('\n').length > MINIFIED_LINE_LENGTH ? 'minified code' : undefined;
}

/** The comments that open the file, without one that documents its first declaration. */
function headerOf(text: string): string {
  const opening = text.slice(0, 4000);
  const comments = LEADING_COMMENTS.exec(opening)![0];
  const documentsCode =
    /\*\/[ \t]*\r?\n?$/.test(comments) && /^(export |async )*(function|class)\b/.test(opening.slice(comments.length));
  return documentsCode && !comments.includes('@generated')
    ? comments.slice(0, Math.max(0, comments.lastIndexOf('/**')))
    : comments;
}
