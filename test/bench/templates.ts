// The CPU time of one rendering. Run: npx rolldown test/bench/templates.ts -p node -d dist-bench && node dist-bench/templates.js
import { TemplateText } from '../../server/values/model.ts';
import { realTemplar, scopeOf } from '../support/templar.ts';

const ROUNDS = 200_000;
const templar = realTemplar();
const scope = scopeOf(`
item: {name: web, port: 80}
domain: example.test
fqdn: "{{ item.name }}.{{ domain }}"
site: {url: "https://{{ fqdn }}/", port: 443}
facts: {packages: [${Array.from({ length: 10_000 }, (_, index) => `{name: p${index}}`).join(', ')}]}
`);

for (const source of [
  '{{ domain }}',
  '{{ item.name | upper }}',
  '{{ item.name }}:{{ item.port + 1 }}',
  '{{ site.url }}',
  '{{ nope | default(1) }}',
  '{{ facts.packages[5].name }}',
  "{{ domain.split('.')[0] }}",
  '{% for i in range(10) %}{{ i }},{% endfor %}',
]) {
  const text = new TemplateText(source);
  const start = process.cpuUsage();
  for (let round = 0; round < ROUNDS; round++) templar.resolve(text, scope);
  console.log(`${(process.cpuUsage(start).user / ROUNDS).toFixed(2).padStart(6)} µs  ${source}`);
}
