import type { DefinitionKind, ReferenceKind } from './facts';

const NODE_KINDS = [
  'File',
  'Module',
  'Class',
  'Interface',
  'Enum',
  'Type',
  'Function',
  'Field',
  'Constant',
  'Test',
  'Section',
] as const;
const EDGE_KINDS = ['CONTAINS', 'IMPORTS', 'CALLS', 'REFERENCES', 'INHERITS', 'TESTED_BY'] as const;
export const RECORD_KINDS = [...NODE_KINDS, ...EDGE_KINDS] as const;

export type RecordKind = (typeof RECORD_KINDS)[number];

/** `id` is a file's path, `path#Class.name:line`, `package:name` for an outside package or `folder:path`. */
export interface NodeRecord {
  kind: (typeof NODE_KINDS)[number];
  id: string;
  name: string;
  /** Absent for a package. */
  file?: string;
  line?: number;
  start?: number;
  end?: number;
  language?: string;
  /** The finer kind, such as `method` or `suite`. */
  form?: DefinitionKind;
  signature?: string;
  doc?: string;
  /** The routes, jobs, events and templates that it declares or handles, such as `PUT /items/{id}`. */
  addresses?: string[];
}

/** `file`, `line` and `name` are those of the use, and `defFile` and `defLine` those of the node `to`. */
export interface EdgeRecord {
  kind: (typeof EDGE_KINDS)[number];
  file: string;
  line: number;
  name: string;
  defFile?: string;
  defLine?: number;
  from: string;
  to: string;
  use?: ReferenceKind;
  /** The address through which the use reaches `to`. */
  address?: string;
  /** For TESTED_BY, in calls. */
  distance?: number;
}

export type GraphRecord = NodeRecord | EdgeRecord;

export interface GraphPage {
  records: GraphRecord[];
  /** Absent on the last page. */
  cursor?: string;
  /** The snapshot that the page is from. */
  snapshot: string;
}
