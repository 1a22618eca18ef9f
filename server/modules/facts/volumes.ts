import { sh } from '../../transport/sh.ts';
import { has, nonEmptyLines, SYSTEM_PATH } from '../system/tools.ts';
import type { Collector, Facts } from './probe.ts';

const REPORT = sh`--noheadings --nosuffix --units g --separator , -o`;

/** Only root can ask LVM. Sizes are text, in GiB. */
export const lvm: Collector = {
  commands: ({ section }) => ({
    lvm: sh`(${SYSTEM_PATH}; export LC_ALL=C; ${has('vgs')} && [ "$(id -u)" = 0 ] || exit; echo known
${section('vgs')}; vgs ${REPORT} vg_name,vg_size,vg_free,lv_count,pv_count
${section('lvs')}; lvs ${REPORT} lv_name,lv_size,vg_name
${section('pvs')}; pvs ${REPORT} pv_name,pv_size,pv_free,vg_name)`,
  }),
  facts(seen) {
    if (seen.output('lvm') === '') return { lvm: 'N/A' };
    const rows = (name: string): string[][] => nonEmptyLines(seen.output(name)).map((line) => line.trim().split(','));
    const table = (found: string[][], ...columns: string[]): Facts =>
      Object.fromEntries(
        found.map(([name = '', ...values]) => [name, Object.fromEntries(columns.map((key, at) => [key, values[at]]))]),
      );
    const group = ([name = '', size_g, free_g, num_lvs, num_pvs]: string[]): [string, Facts] => {
      const volumes = rows('lvs').filter(([, , owner]) => owner === name);
      return [name, { size_g, free_g, num_lvs, num_pvs, lvs: table(volumes, 'size_g') }];
    };
    return {
      lvm: {
        vgs: Object.fromEntries(rows('vgs').map(group)),
        lvs: table(rows('lvs'), 'size_g', 'vg'),
        pvs: table(rows('pvs'), 'size_g', 'free_g', 'vg'),
      },
    };
  },
};

const INITIATOR = '/etc/iscsi/initiatorname.iscsi';

export const iscsi: Collector = {
  files: [INITIATOR],
  facts: (seen) => ({ iscsi_iqn: /^InitiatorName=(.*)/m.exec(seen.file(INITIATOR) ?? '')?.[1] ?? '' }),
};

export const nvme: Collector = {
  files: ['/etc/nvme/hostnqn'],
  facts: (seen) => ({ hostnqn: /^nqn\..*/m.exec(seen.file('/etc/nvme/hostnqn') ?? '')?.[0] ?? '' }),
};

export const fibreChannel: Collector = {
  files: ['/sys/class/fc_host/*/port_name'],
  facts: (seen) => ({
    fibre_channel_wwn: seen
      .names(/^(\/sys\/class\/fc_host\/.*)$/)
      .map((path) => seen.file(path)?.replace(/^0x/, '') ?? ''),
  }),
};
