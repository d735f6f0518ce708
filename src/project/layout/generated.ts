const VENDORED_PATH = /(^|\/)(vendored|third[-_]party)\/|(^|^src\/|^lib\/)vendor\/|\.min\.[cm]?js$/;
const GENERATED_PATH = /(^|\/)(__generated__|generated)\/|[._](generated|gen|pb)\.[cm]?[jt]sx?$/;
const GENERATED_NOTE =
  /@generated\b|\bdo not (edit|modify) (this file|manually|by hand|directly)|\bdo not (edit|modify)\W*$|\b(file|code) (is|was|has been) (auto-?|automatically )?generated|^\W*(auto-?generated|(code |automatically )?generated (by|code|file|from))/im;
const VENDORED_NOTE =
  /\b(minified|vendored|unmodified|verbatim|inlined|bundled)( and \w+)? (copy|version|build) (of|from)\b|^\W*(this (file|code) (is|was) )?(vendored|minified|copied verbatim) from\b/im;
const LEADING_COMMENTS = /^(?:\s+|#!.*|\/\/.*|\/\*[^]*?\*\/)*/;
const MINIFIED_LINE_LENGTH = 1000;
const PACKED_LINE_LENGTH = 400;

/** Why a file is not the project's own handwritten code, if it is not. */
export function generatedReason(file: string, text: string): string | undefined {
  if (VENDORED_PATH.test(file) || VENDORED_NOTE.test(headerOf(text))) return 'vendored code';
  if (GENERATED_PATH.test(file) || GENERATED_NOTE.test(headerOf(text))) return 'generated code';
  return isMinified(text) ? 'minified code' : undefined;
}

/** A licence or a few added lines may stand around the packed ones. A long line of data packs no functions. */
function isMinified(text: string): boolean {
  const lines = text.split('\n');
  const packed = lines.filter(
    (line) => line.length > PACKED_LINE_LENGTH && /[;{]return[ !(]|\)\{(var|let|const|if)\b/.test(line),
  );
  return text.length / lines.length > MINIFIED_LINE_LENGTH || packed.join('').length > text.length / 2;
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
