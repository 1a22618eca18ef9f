import { type AnyTables, type Binary, createIndex, createTable } from '../step.ts';

export async function addContinuing(db: AnyTables, binary: Binary): Promise<void> {
  const columns = [
    ['runs', 'journal_format', 'integer'],
    ['runs', 'endings', 'text'],
    ['runs', 'continuable_until', 'bigint'],
    ['runs', 'continues', 'text'],
    ['runs', 'continued_by', 'text'],
    ['runs', 'unfinished', 'text'],
    ['runs', 'left_out', 'text'],
    ['launches', 'sealed_digests', binary],
  ] as const;
  for (const [table, name, type] of columns) await db.schema.alterTable(table).addColumn(name, type).execute();
  await createIndex(db, 'runs', ['continuable_until']);
  await createTable(db, 'debts', ['id'], {
    id: 'text',
    project: 'text',
    run: 'text',
    at: 'bigint',
    host: 'text',
    debt: 'text',
  });
  await createTable(db, 'taken_journals', ['writer'], { writer: 'text', run: 'text' });
  await createTable(db, 'changed_machines', ['run', 'machine'], { run: 'text', machine: 'text' });
}
