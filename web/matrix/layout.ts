export const LINE_HEIGHT = 32;
const NARROWEST_COLUMN = 28;
const WIDEST_COLUMN = 132;
/** From this width a column has room for words. */
export const ROOMY_COLUMN = 84;

export interface Layout {
  /** The width of the part that names the task. */
  lead: number;
  column: number;
  headerHeight: number;
  /** `overview` draws all hosts as one strip that fits the page; `slim` cells have only an icon. */
  mode: 'roomy' | 'slim' | 'overview';
  /** The hosts do not fit as cells, so the person may choose. */
  crowded: boolean;
}

/** Room for the longest name standing upright, with the sign of a failure, within reason. */
function uprightHeight(names: string[]): number {
  const longest = names.reduce((most, name) => Math.max(most, name.length), 0);
  return Math.min(140, 28 + 7 * longest);
}

export function layOut(width: number, names: string[], choice: string): Layout {
  const hosts = names.length;
  const leastLead = width < 560 ? Math.round(width * 0.5) : Math.min(480, Math.round(width * 0.44));
  const room = width - leastLead - 12;
  const crowded = hosts * NARROWEST_COLUMN > room;
  if (crowded && (choice === 'overview' || (choice !== 'cells' && hosts > 60))) {
    return { lead: leastLead, column: room / hosts, headerHeight: 36, mode: 'overview', crowded };
  }
  const column = Math.max(NARROWEST_COLUMN, Math.min(WIDEST_COLUMN, Math.floor(room / hosts)));
  const lead = Math.min(640, leastLead + Math.max(0, room - hosts * column));
  const roomy = column >= ROOMY_COLUMN || (width < 560 && column >= 52);
  return { lead, column, headerHeight: roomy ? 36 : uprightHeight(names), mode: roomy ? 'roomy' : 'slim', crowded };
}
