import type { Rules } from './grammar.ts';

export const GROUPS = ['operators', 'methods', 'formats', 'statements', 'whitespace', 'laziness', 'filters', 'tests'];

export const VARIABLES = String.raw`
word: hello
spaced: "  Two  words\tand\nlines \r\n"
wide: "añb😀c ß"
numbers: [3, 1, 2, 1]
names: [web, Db, cache]
mapping: {a: 1, b: {c: 2}, 3: x}
users: [{name: ann, age: 30, tags: [a, b]}, {name: bob, age: 25, tags: []}, {name: cy, age: 30, admin: true}]
nothing: null
day: 2020-01-02
missing: "{{ nope }}"
broken: "{{ 1 / 0 }}"
omitted: "{{ omit }}"
alias: "{{ lazy }}"
lazy: {fine: "{{ word }}", sibling: "{{ lazy.fine }}!", missing: "a{{ nope }}", broken: "{{ 1 / 0 }}", omitted: "{{ omit }}"}
partial: ["{{ word }}", "{{ nope }}", 3]
rendered: ["{{ word }}", {k: "{{ numbers }}"}, "{{ omit }}"]
`;

/** Choices are written one after another, with ` ¦ ` or a line break between them. */
function any(choices: TemplateStringsArray): string[] {
  return choices.raw
    .join('')
    .trim()
    .split(/ ¦ |\n\s*/);
}

const VALUES: Rules = {
  small: any`0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ 10 ¦ -1 ¦ -2 ¦ -7`,
  int: any`«small» ¦ «small» ¦ 255 ¦ 1_234_567 ¦ 0x1f ¦ 9007199254740993 ¦ -12345678901234567890 ¦ true ¦ false`,
  float: any`0.0 ¦ 0.5 ¦ 2.5 ¦ -1.5 ¦ 3.0 ¦ 0.1 ¦ 2.675 ¦ 1e20 ¦ 1.5e-7 ¦ 1234567.891 ¦ -0.0 ¦ 99.995`,
  number: any`«int» ¦ «float»`,
  text: any`word ¦ spaced ¦ wide ¦ '' ¦ 'a,b,,c' ¦ "it's A-b c" ¦ '42' ¦ '-1.5' ¦ 'aaa' ¦ 'Title Case' ¦ 'UP' ¦ '/a/b.c.txt' ¦ 'yes'`,
  piece: any`'a' ¦ 'l' ¦ ',' ¦ '' ¦ ' ' ¦ 'aa' ¦ 'he' ¦ 'c' ¦ '😀'`,
  list: any`numbers ¦ names ¦ [] ¦ [«small», «number»] ¦ [[1, 2], [3]] ¦ ['b', 'a', 'B'] ¦ (1, 2) ¦ [none, 'a', 0]`,
  dict: any`mapping ¦ {} ¦ {'b': 1, 'a': «small»} ¦ {1: 'a', 1.0: 'b'} ¦ users[0] ¦ dict(x=1)`,
  value: any`«number» ¦ «small» ¦ «text» ¦ «text» ¦ «list» ¦ «dict» ¦ none`,
};

const EXPRESSIONS: Rules = {
  operators: any`{{ «sum» }} ¦ {{ «sum» }} ¦ {{ «expression» }} ¦ {{ «expression» }} ¦ <{{ «expression» }}>`,
  sum: any`«number» ¦ «number» «arithmetic» «number» ¦ «sum» «arithmetic» «small» ¦ -(«sum») ¦ («sum») ** «small» ¦ «sum» «order» «sum»`,
  arithmetic: any`+ ¦ - ¦ * ¦ / ¦ // ¦ %`,
  order: any`== ¦ != ¦ < ¦ <= ¦ > ¦ >=`,
  end: ['', '', '«small»', '«small»', 'none'],
  sequence: any`«text» ¦ «list» ¦ range(«small», 9, 2)`,
  expression: any`«value» ¦ «value» «order» «value» ¦ «list» «order» «list» ¦ «text» «order» «text» ¦ «value» + «value»
    «expression» ~ «value» ¦ «value» in «value» ¦ «piece» not in «sequence» ¦ not «expression» ¦ «sequence» * «small»
    «expression» and «value» ¦ «expression» or «value» ¦ «value» if «expression» else «value» ¦ «value» ~ («value» if «value»)
    «sequence»[«small»] ¦ «sequence»[«end»:«end»] ¦ «sequence»[«end»:«end»:«end»] ¦ «dict»[«value»] ¦ [«expression»] ¦ («expression»,)`,

  methods: any`{{ «text».«textMethod» }} ¦ {{ «text».«textMethod» }} ¦ {{ «text».«textMethod» }} ¦ {{ «otherMethod» }}
    {% set x = «list» %}{{ [x.«listMethod», x] }} ¦ {% set x = «dict» %}{{ [x.«dictMethod», x] }}`,
  textMethod: any`«bare»() ¦ «bare»() ¦ «bare»() ¦ «search»(«piece») ¦ «search»(«piece», «small») ¦ «search»(«piece», «small», «small»)
    «cut»(«piece») ¦ «cut»(«piece») ¦ split(«piece», «small») ¦ rsplit(«piece», «small») ¦ split(none, «small») ¦ rsplit(maxsplit=«small»)
    replace(«piece», «piece») ¦ replace(«piece», «piece», «small») ¦ join(«sequence») ¦ center(«small», '*') ¦ center(13) ¦ ljust(10, «piece»)
    rjust(«small») ¦ zfill(«small») ¦ expandtabs(«small») ¦ splitlines(true) ¦ startswith(('a', «piece»)) ¦ translate(''.maketrans('al', 'xy', ','))
    encode().hex() ¦ encode('ascii', 'ignore').decode() ¦ encode('utf-16-le').hex() ¦ encode().upper() ~ '' ¦ encode().split() ~ '' ¦ «cut»(«value»)`,
  bare: any`lower ¦ upper ¦ title ¦ capitalize ¦ swapcase ¦ casefold ¦ strip ¦ lstrip ¦ rstrip ¦ split ¦ rsplit ¦ splitlines ¦ isalnum ¦ isalpha
    isascii ¦ isdecimal ¦ isdigit ¦ isnumeric ¦ isidentifier ¦ isprintable ¦ isspace ¦ islower ¦ isupper ¦ istitle`,
  search: any`find ¦ rfind ¦ index ¦ rindex ¦ count ¦ startswith ¦ endswith`,
  cut: any`strip ¦ lstrip ¦ rstrip ¦ split ¦ rsplit ¦ partition ¦ rpartition ¦ removeprefix ¦ removesuffix`,
  listMethod: any`append(«value») ¦ extend(«value») ¦ insert(«small», 9) ¦ pop() ¦ pop(«small») ¦ remove(«small») ¦ reverse() ¦ sort()
    sort(reverse=true) ¦ clear() ¦ copy() ¦ count(«small») ¦ index(«small») ¦ index(1, «small»)`,
  dictMethod: any`keys() ¦ values() ¦ items() ¦ get(«piece») ¦ get(«value», 7) ¦ pop(«piece») ¦ pop(«piece», none) ¦ popitem() ¦ clear()
    setdefault(«piece», «value») ¦ update(«value») ¦ update(a=«value») ¦ update([('z', 1)]) ¦ copy() ¦ fromkeys(names, 0)`,
  otherMethod: any`(«int»).bit_length() ¦ («int»).bit_count() ¦ («number»).real ¦ («number»).is_integer() ¦ («float»).as_integer_ratio()
    («small»).to_bytes(2, 'little').hex() ¦ day.year ¦ day.strftime('%d.%m.%y') ¦ '{:%Y}'.format(day) ¦ day.isoformat()`,

  formats: any`{{ '%«flag»«flag»«width»«precision»«percentType»' % «printable» }} ¦ {{ '{:«spec»}'.format(«printable») }}
    {{ '{:«spec»}'.format(«number») }} ¦ {{ «fields» }}`,
  printable: any`«number» ¦ «number» ¦ «value»`,
  flag: ['', '', '-', '+', ' ', '#', '0'],
  width: ['', '', '1', '8', '12'],
  precision: ['', '', '', '.0', '.2', '.10'],
  percentType: any`s ¦ r ¦ a ¦ d ¦ i ¦ x ¦ X ¦ o ¦ e ¦ E ¦ f ¦ g ¦ G`,
  spec: any`«align»«sign»«zero»«width»«grouping»«precision»«type»`,
  align: ['', '', '', '<', '>', '^', '*^', '0=', '_>'],
  sign: ['', '', '', '', '+', ' ', '#', '+#'],
  zero: ['', '', '0'],
  grouping: ['', '', '', ',', '_'],
  type: ['', '', '', 's', 'd', 'b', 'x', 'X', 'o', 'e', 'f', 'f', 'g', 'G', '%', 'n'],
  fields: any`'%s-%s' % («value», «value») ¦ '%(a)s %(b)r' % «dict» ¦ '%d%%' % «value» ¦ 'none' % «value» ¦ '%*d' % («small», 4) ¦ '%c' % «piece»
    '{} {!r}'.format(«value», «value») ¦ '{1}{0}{x}'.format(1, 2, x=«value») ¦ '{0[0]}'.format(«value») ¦ '{0[a]}'.format(«dict»)
    '{:{}}|'.format(«value», «small») ¦ '{a}'.format(**users[0]) ¦ '{a}'.format_map(«dict») ¦ '{}{0}'.format(1) ¦ '{'.format()`,
};

const TEMPLATES: Rules = {
  statements: any`{% set x = 0 %}{% set ns = namespace(n=0) %}«block»«block»{{ x }}{{ ns.n }} ¦ {% set x, ns = 0, namespace(n=0) %}«block»`,
  block: any`{{ x }} ¦ {{ «value» }} ¦ text ¦ «block»«block» ¦ {% set x = «value» %} ¦ {% set ns.n = ns.n + 1 %} ¦ {% set x, y = «list» %}
    {% if «value» %}«block»{% elif x %}«block»{% else %}«block»{% endif %} ¦ {% with x = «value», y = x %}«block»{{ y }}{% endwith %}
    {% for x in «sequence» %}«block»{{ loop.«loopAttribute» }}{% else %}«block»{% endfor %}
    {% for i in «list» if ns.n < 2 %}{{ loop.«loopAttribute» }}{% set ns.n = ns.n + 1 %}{% endfor %}
    {% for k, x in «dict».items() %}{{ k }}«block»{% endfor %} ¦ {% set x %}«block»{% endset %} ¦ {% filter string | upper %}«block»{% endfilter %}
    {% for i in [[1, [2]], 3] recursive %}{{ loop.depth }}{{ loop(i) if i is sequence else i }}«block»{% endfor %}
    {% macro m(a, b=x) %}{{ a }}«block»{{ b }}«special»{% endmacro %}{{ m(«arguments») }}
    {% macro c() %}[{{ caller(«value») }}]{% endmacro %}{% call(x) c() %}«block»{% endcall %}
    {% set j = joiner('|') %}{% set c = cycler(1, 2) %}{% for i in names %}{{ j() }}{{ c.next() }}{{ c.current }}{% endfor %}
    {% set l = [] %}{% set d = {'l': l} %}{{ l.append(x) }}{{ d.l.append(1) }}{{ l }}{{ d }}
    {% for u in users %}{{ u.update(age=x) }}{% endfor %}{{ users[0].age }} ¦ {{ users[1].tags.append(x) }}{{ users[1].tags | string }}`,
  loopAttribute: any`index ¦ index0 ¦ revindex ¦ revindex0 ¦ first ¦ last ¦ length ¦ previtem | default('-') ¦ nextitem | default('-')
    cycle('a', 'b') ¦ changed(x) ¦ depth0`,
  special: ['', '', '{{ varargs }}', '{{ kwargs }}'],
  arguments: ['', '1', '1, 2', '1, 2, 3', 'a=1', '1, z=2', '*names[:2]', "**{'a': 5}", '1, a=2'],

  whitespace: ['«header»«gap»«spacing»«gap»«spacing»«gap»'],
  header: [
    '',
    '',
    '#jinja2:lstrip_blocks:True\n',
    '#jinja2: trim_blocks: False\n',
    '#jinja2:lstrip_blocks:True,trim_blocks:False\n',
    '#jinja2:keep_trailing_newline:True\n',
    "#jinja2:newline_sequence:'\\r\\n'\n",
    "#jinja2:line_statement_prefix:'%',line_comment_prefix:'##'\n",
  ],
  gap: ['', ' ', '\n', '\n\n', '  \n  ', 'a', '\ta ', '\r\n', 'b\n ', ' ## c\n', '\n% if true\n y\n % endif\n'],
  mark: ['', '', '', '-', '+'],
  spacing: any`{{«mark» 1 }} ¦ {{ 'x' -}} ¦ {#«mark» c «mark»#} ¦ {%«mark» if true «mark»%}«gap»«spacing»«gap»{%«mark» endif «mark»%}
    {%«mark» raw %}«gap»{{ r }}«gap»{%«mark» endraw «mark»%} ¦ {% raw -%}«gap»{% endraw %} ¦ {%«mark» set y = 1 «mark»%}`,

  laziness: any`{{ «use» }} ¦ {{ («use») | default('fallback') }} ¦ {{ («use») is defined }} ¦ <{{ «use» }}>`,
  doubtful: any`nope ¦ missing ¦ broken ¦ omitted ¦ lazy ¦ partial ¦ rendered ¦ lazy.«member» ¦ alias.«member» ¦ partial[«small»] ¦ word ¦ undef()
    [nope] ¦ {'a': missing} ¦ ('x' | from_json) ¦ word.index('z') ¦ lookup('nope') ¦ mapping.nope ¦ nothing.a`,
  member: any`fine ¦ sibling ¦ missing ¦ broken ¦ omitted ¦ nope`,
  use: any`«doubtful» ¦ «doubtful».fine ¦ «doubtful»[0] ¦ «doubtful» | length ¦ «doubtful» | first ¦ «doubtful» ~ '' ¦ «doubtful» == 1
    word | default(«doubtful») ¦ true | ternary(1, «doubtful») ¦ true or «doubtful» ¦ not «doubtful» ¦ «doubtful» is string ¦ 'fine' in «doubtful»
    «doubtful».keys() ¦ «doubtful».get('fine') ¦ «doubtful» | select('defined') ¦ «doubtful» | map('default', 0) ¦ «doubtful» | type_debug
    «doubtful» | to_json ¦ («doubtful» | combine({'z': 1})).fine ¦ («doubtful» + [1])[0] ¦ «doubtful»[:1] ¦ lookup('vars', 'nope', default=«doubtful»)`,
};

const PLUGINS: Rules = {
  filters: any`{{ «value» | «anyFilter» }} ¦ {{ «text» | «textFilter» }} ¦ {{ «text» | «textFilter» }} ¦ {{ «list» | «listFilter» }}
    {{ «number» | «numberFilter» }} ¦ {{ «dict» | «dictFilter» }} ¦ {{ users | «usersFilter» }} ¦ {{ «value» | «textFilter» }} ¦ {{ «value» | «listFilter» }}`,
  anyFilter: any`string ¦ int ¦ int(7) ¦ float ¦ bool ¦ list ¦ length ¦ default(1, true) ¦ to_json ¦ to_nice_json ¦ to_yaml ¦ to_nice_yaml ¦ tojson
    type_debug ¦ ternary('y', 'n') ¦ ternary('y', 'n', 'null') ¦ pprint ¦ quote ¦ mandatory ¦ urlencode ¦ to_json | from_json ¦ to_yaml | from_yaml`,
  textFilter: any`upper ¦ lower ¦ title ¦ capitalize ¦ trim ¦ trim(«piece») ¦ center(12) ¦ indent(2) ¦ indent(2, true, true) ¦ wordcount ¦ wordwrap(4)
    truncate(5, leeway=0) ¦ replace(«piece», «piece») ¦ reverse ¦ split ¦ split(«piece») ¦ b64encode ¦ hash('md5') ¦ basename ¦ dirname ¦ splitext
    regex_replace('[a-c]+', '-') ¦ regex_search('[a-l]+') ¦ regex_findall('(.)a') ¦ regex_escape ¦ escape ¦ striptags ¦ comment ¦ from_yaml ¦ to_uuid`,
  listFilter: any`first ¦ last ¦ min ¦ max ¦ sum ¦ sort ¦ sort(reverse=true) ¦ unique ¦ reverse ¦ join(«piece») ¦ flatten ¦ batch(2) ¦ batch(3, 0) ¦ slice(2)
    zip(«list») ¦ zip_longest(«list») ¦ product(«list») ¦ combinations(2) ¦ select ¦ reject('odd') ¦ map('string') ¦ union(«list») | length
    intersect(«list») | length ¦ difference(«list») | length ¦ select('in', «list»)`,
  numberFilter: any`abs ¦ round ¦ round(«small») ¦ round(1, 'floor') ¦ round(0, 'ceil') ¦ int ¦ pow(2) ¦ root ¦ filesizeformat ¦ human_readable`,
  dictFilter: any`dict2items ¦ dict2items | items2dict ¦ dictsort ¦ items ¦ combine(«dict») ¦ combine({'b': {'d': 1}}, recursive=true) ¦ xmlattr`,
  usersFilter: any`map(attribute=«field») ¦ map(attribute=«field», default=0) ¦ selectattr(«field») ¦ selectattr(«field», 'defined') ¦ sort(attribute=«field»)
    rejectattr(«field», 'eq', 30) ¦ groupby(«field») ¦ sum(attribute=«field») ¦ max(attribute=«field») ¦ join(',', attribute=«field»)
    unique(attribute=«field») ¦ subelements(«field», skip_missing=true) ¦ rekey_on_member(«field»)`,
  field: any`'name' ¦ 'age' ¦ 'tags' ¦ 'admin' ¦ 'tags.0'`,

  tests: any`{{ «value» is «test» }} ¦ {{ «value» is not «test» }}`,
  test: any`defined ¦ undefined ¦ none ¦ boolean ¦ true ¦ false ¦ integer ¦ float ¦ number ¦ string ¦ mapping ¦ sequence ¦ iterable ¦ callable ¦ odd
    even ¦ divisibleby 2 ¦ lower ¦ upper ¦ truthy ¦ falsy ¦ truthy(convert_bool=true) ¦ eq(«value») ¦ gt(«value») ¦ in «list» ¦ match(«piece»)
    search(«piece») ¦ subset(«list») ¦ superset(«list») ¦ contains(«small») ¦ any ¦ all ¦ nan ¦ abs ¦ version('1.2', '>=') ¦ failed ¦ changed`,
};

export const RULES: Rules = { ...VALUES, ...EXPRESSIONS, ...TEMPLATES, ...PLUGINS };
