export function hasTransaction(stdout: string): boolean {
  return /^Transaction Summary/m.test(stdout) && !/^Nothing to do/m.test(stdout);
}

/** What would be installed after the transaction that dnf has printed. Packages are `name-version-release.arch`. */
export function foreseenPackages(installed: ReadonlySet<string>, stdout: string): Set<string> {
  const after = new Set(installed);
  const byName = new Map([...installed].map((each) => [each.replace(/-[^-]+-[^-]+(\.\w+)$/, '$1'), each]));
  for (const [, action, rows = ''] of stdout.matchAll(
    /^(Installing|Upgrading|Downgrading|Removing).*:\n((?: .*\n)+)/gm,
  )) {
    // A long name has the rest of its row on the next line.
    for (const [, name, architecture, version] of rows.matchAll(/^ (\S+)\s+(\S+)\s+(\S+)/gm)) {
      const label = `${name}-${version?.replace(/^0:/, '')}.${architecture}`;
      if (action === 'Removing') after.delete(label);
      else {
        if (action !== 'Installing') after.delete(byName.get(`${name}.${architecture}`) ?? '');
        after.add(label);
      }
    }
  }
  return after;
}
