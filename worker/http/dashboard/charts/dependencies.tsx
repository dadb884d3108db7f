import { Graph, layout, type Point } from '@dagrejs/dagre';
import { counted } from '../../../core/counts';
import type { FolderEntry, FolderMap } from '../../../queries/folders';
import type { View } from '../parts';

type Dependency = FolderMap['dependencies'][number];

const MOST_BOXES = 28;
const MOST_ARROWS = 60;
const LONGEST_LABEL = 24;
const BOX = { height: 40, character: 7.9, padding: 22, narrowest: 72 };
const SPACING = { nodesep: 14, edgesep: 9, ranksep: 52, marginx: 4, marginy: 4 };

/** What the chart has room for: the parts with the most uses, the heaviest arrow into and out of each, then others. */
function chooseDrawn({ parts, dependencies }: FolderMap): Pick<FolderMap, 'parts' | 'dependencies'> {
  const usesOf = (path: string): number =>
    dependencies.reduce((sum, { from, to, uses }) => sum + (from === path || to === path ? uses : 0), 0);
  const busiest = parts
    .map((part) => ({ part, uses: usesOf(part.path) }))
    .sort((left, right) => right.uses - left.uses)
    .slice(0, MOST_BOXES)
    .map(({ part }) => part);
  const paths = new Set(busiest.map(({ path }) => path));
  const among = dependencies.filter(({ from, to }) => paths.has(from) && paths.has(to));
  const heaviest = (side: 'from' | 'to'): Dependency[] =>
    busiest.flatMap(({ path }) => among.find((each) => each[side] === path) ?? []);
  const ofFolders = among.filter(({ to }) => to.endsWith('/'));
  const arrows = [...new Set([...heaviest('to'), ...heaviest('from'), ...ofFolders, ...among])].slice(
    0,
    MOST_ARROWS,
  );
  return {
    parts: busiest.filter(({ path }) => arrows.some(({ from, to }) => from === path || to === path)),
    dependencies: arrows,
  };
}

/**
 * The layout keeps a lane free in each row of boxes that an arrow passes. The arrow runs straight down that
 * lane and bends only between rows, so it can't touch a box on its way.
 */
function pathThrough([start, ...lanes]: [Point, ...Point[]], end: Point): string {
  const half = (Math.sign(end.y - start.y) * BOX.height) / 2;
  const stops = [start, ...lanes, end];
  const bends = [...lanes, end].map(({ x, y }, at) => {
    const from = stops[at] ?? start;
    const middle = (from.y + y) / 2;
    return `C${from.x} ${middle} ${x} ${middle} ${x} ${y - half}${at < lanes.length ? `V${y + half}` : ''}`;
  });
  return `M${start.x} ${start.y + half}${bends.join('')}`;
}

/** Folders and files as boxes, with arrows to what they use. */
export function DependencyChart({
  map,
  href,
}: {
  map: FolderMap;
  href: (part: FolderEntry) => string;
}): View {
  const { parts, dependencies } = chooseDrawn(map);
  const labelOf = (path: string): string => {
    const name = path.slice(map.folder.length);
    return name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1).toWellFormed()}…` : name;
  };
  // A file may be called `__proto__`, so boxes go by number.
  const idOf = (path: string): string => String(parts.findIndex((part) => part.path === path));
  // In a cycle, the lighter arrows are the ones that point back up.
  const graph = new Graph().setGraph({ ...SPACING, acyclicer: 'greedy' });
  for (const { path } of parts) {
    const width = Math.max(BOX.narrowest, Math.round(labelOf(path).length * BOX.character) + BOX.padding);
    graph.setNode(idOf(path), { width, height: BOX.height });
  }
  for (const { from, to, uses } of dependencies) graph.setEdge(idOf(from), idOf(to), { weight: uses });
  layout(graph);
  const boxOf = (path: string): Point & { width: number } => graph.node(idOf(path));
  const rows = new Set(parts.map(({ path }) => boxOf(path).y));
  const heaviest = Math.max(...dependencies.map(({ uses }) => uses));

  const arrow = ({ from, to, uses }: Dependency): View => {
    const points: Point[] = graph.edge(idOf(from), idOf(to)).points;
    // Arrows meet a box on the side that they come from, so that they don't all end in one point.
    const foot = (path: string, toward: Point | undefined): Point => {
      const { x, y, width } = boxOf(path);
      return { x: Math.round(x + Math.tanh(((toward?.x ?? x) - x) / width) * width * 0.4), y };
    };
    const lanes = points.slice(1, -1).filter(({ y }) => rows.has(y));
    const [start, end] = [foot(from, points[1]), foot(to, points.at(-2))];
    return (
      <path
        class={end.y > start.y ? 'uses' : 'uses back'}
        d={pathThrough([start, ...lanes], end)}
        stroke-width={1 + 1.5 * Math.sqrt(uses / heaviest)}
        marker-end="url(#tip)"
      >
        <title>{`${from} uses ${to}`}</title>
      </path>
    );
  };
  // The layout's own width covers only the boxes, and a lane may lie outside them.
  const { width: ofBoxes = 0, height } = graph.graph();
  const lanes = graph.edges().flatMap((edge) => (graph.edge(edge).points as Point[]).map(({ x }) => x));
  const left = Math.min(0, ...lanes.map((x) => x - SPACING.marginx));
  const width = Math.max(ofBoxes, ...lanes.map((x) => x + SPACING.marginx)) - left;
  return (
    <>
      <div class="scroll" tabindex={0}>
        <svg
          class="dependencies"
          width={width}
          viewBox={`${left} 0 ${width} ${height}`}
          aria-label="Parts of the code and what they use"
        >
          <marker
            id="tip"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0 8 4 0 8z" />
          </marker>
          {dependencies.map(arrow)}
          {parts.map((part) => {
            const { x, y, width: across } = boxOf(part.path);
            const isFolder = part.path.endsWith('/');
            return (
              <a href={href(part)} class={isFolder ? 'folder' : 'file'}>
                <title>{part.path}</title>
                <rect x={x - across / 2} y={y - BOX.height / 2} width={across} height={BOX.height} rx="7" />
                <text x={x} y={y + (isFolder ? -2 : 4)}>
                  {labelOf(part.path)}
                </text>
                <text x={x} y={y + 13} class="size">
                  {isFolder ? counted(part.files, 'file') : ''}
                </text>
              </a>
            );
          })}
        </svg>
      </div>
      <p class="quiet">
        An arrow leads from a part to one that it imports or uses. A dashed one points back up. Tests are left
        out.
        {dependencies.length < map.dependencies.length &&
          ` These are ${dependencies.length} of ${map.dependencies.length} arrows, and the table has them all.`}
      </p>
    </>
  );
}
