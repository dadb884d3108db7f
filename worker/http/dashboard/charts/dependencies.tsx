import type { FolderEntry, FolderMap } from '../../../queries/folders';
import { counted, type View } from '../parts';

type Dependency = FolderMap['dependencies'][number];

const MOST_BOXES = 24;
const ARROWS_PER_BOX = 3;
const PER_ROW = 6;
const BOX = { width: 148, height: 46 };
const CELL = { width: 172, height: 96 };
const LONGEST_LABEL = 18;

/** Rows in which a part stands above those that it uses. In a cycle, the heavier direction points down. */
function rowsOf(parts: FolderEntry[], dependencies: Dependency[]): FolderEntry[][] {
  const weight = (side: 'from' | 'to', path: string): number =>
    dependencies.reduce((sum, dependency) => sum + (dependency[side] === path ? dependency.uses : 0), 0);
  const usedShare = ({ path }: FolderEntry): number =>
    weight('to', path) / (weight('to', path) + weight('from', path) || 1);
  const depths = new Map<string, number>();
  const ordered = parts.toSorted((left, right) => usedShare(left) - usedShare(right));
  for (const { path } of ordered) {
    const above = dependencies.filter(({ to }) => to === path).map(({ from }) => depths.get(from) ?? -1);
    depths.set(path, Math.max(-1, ...above) + 1);
  }
  return [...Map.groupBy(ordered, ({ path }) => depths.get(path) ?? 0)]
    .sort(([left], [right]) => left - right)
    .flatMap(([, layer]) => [...Map.groupBy(layer, (_, at) => Math.floor(at / PER_ROW)).values()]);
}

/** Folders and files as boxes, with an arrow to what each uses most. */
export function DependencyChart({
  map,
  href,
}: {
  map: FolderMap;
  href: (part: FolderEntry) => string;
}): View {
  const connections = ({ path }: FolderEntry): number =>
    map.dependencies.filter(({ from, to }) => from === path || to === path).length;
  const parts = map.parts
    .toSorted((left, right) => connections(right) - connections(left))
    .slice(0, MOST_BOXES);
  const isShown = (path: string): boolean => parts.some((part) => part.path === path);
  const arrows = parts.flatMap(({ path }) =>
    map.dependencies.filter(({ from, to }) => from === path && isShown(to)).slice(0, ARROWS_PER_BOX),
  );
  const rows = rowsOf(parts, arrows);
  const width = PER_ROW * CELL.width;
  const boxes = rows.flatMap((row, level) =>
    row.map((part, at) => ({ part, x: ((at + 0.5) * width) / row.length, y: level * CELL.height + 8 })),
  );
  const heaviest = Math.max(1, ...arrows.map(({ uses }) => uses));

  const arrow = ({ from, to, uses }: Dependency): View | null => {
    const [start, end] = [from, to].map((path) => boxes.find(({ part }) => part.path === path));
    if (!start || !end) return null;
    const isDown = end.y > start.y;
    const startY = start.y + (end.y < start.y ? 0 : BOX.height);
    const endY = end.y + (isDown ? -3 : BOX.height + 3);
    const endX = end.x + ((start.x - end.x) / width) * BOX.width * 0.9;
    const bend = end.y === start.y ? startY + 36 : (startY + endY) / 2;
    return (
      <path
        class={isDown ? 'uses' : 'uses back'}
        d={`M${start.x} ${startY}C${start.x} ${bend} ${endX} ${bend} ${endX} ${endY}`}
        stroke-width={1 + 2.5 * Math.sqrt(uses / heaviest)}
        marker-end="url(#tip)"
      />
    );
  };
  return (
    <svg
      class="dependencies"
      viewBox={`0 0 ${width} ${rows.length * CELL.height - 10}`}
      aria-label="Parts of the code and what they use"
    >
      <marker
        id="tip"
        viewBox="0 0 8 8"
        refX="6"
        refY="4"
        markerWidth="8"
        markerHeight="8"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0 0 8 4 0 8z" />
      </marker>
      {arrows.map(arrow)}
      {boxes.map(({ part, x, y }) => {
        const name = part.path.slice(map.folder.length);
        const isFolder = name.endsWith('/');
        return (
          <a href={href(part)} class={isFolder ? 'folder' : 'file'}>
            <title>{part.path}</title>
            <rect x={x - BOX.width / 2} y={y} width={BOX.width} height={BOX.height} rx="9" />
            <text x={x} y={y + (isFolder ? 20 : 28)}>
              {name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name}
            </text>
            <text x={x} y={y + 36} class="size">
              {isFolder ? counted(part.files, 'file') : ''}
            </text>
          </a>
        );
      })}
    </svg>
  );
}
