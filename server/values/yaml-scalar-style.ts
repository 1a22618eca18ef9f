export type ScalarStyle = '' | "'" | '"' | '|' | '>';

export const YAML_BREAK = /[\n\r\x85\u2028\u2029]/;
/** What libyaml writes only as an escape. It includes the tab and everything past the basic plane. */
export const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;

const SPACE_BEFORE_BREAK = / [\n\u2028\u2029]/;
const SPACE_AFTER_BREAK = /[\n\u2028\u2029] /;
const NEVER_PLAIN = /^(?:---|\.\.\.|[#,[\]{}&*!|>'"%@` ]|[-?](?: |$))|:(?: |$)| #| $/;
const NOT_PLAIN_IN_FLOW = /[,?[\]{}:]/;

export interface ScalarPlace {
  inFlow: boolean;
  isKey: boolean;
  /** Written plain, the text would be read back as another type. */
  mistakable: boolean;
}

/** The style nearest to `wanted` that can hold the text at its place, chosen as libyaml does. */
export function chooseStyle(text: string, wanted: ScalarStyle, place: ScalarPlace): ScalarStyle {
  const multiline = YAML_BREAK.test(text);
  if (wanted === '"' || (place.isKey && multiline) || UNPRINTABLE.test(text) || SPACE_BEFORE_BREAK.test(text))
    return '"';
  if (wanted === '|' || wanted === '>') {
    return text === '' || text.endsWith(' ') || place.inFlow || place.isKey ? '"' : wanted;
  }
  const plain =
    !multiline && !place.mistakable && !NEVER_PLAIN.test(text) && !(place.inFlow && NOT_PLAIN_IN_FLOW.test(text));
  if (wanted === '' && plain) return '';
  return SPACE_AFTER_BREAK.test(text) ? '"' : "'";
}
