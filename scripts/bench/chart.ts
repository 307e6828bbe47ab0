import { getMedianFigure, type Outcome, type Row, rankRows } from './report.ts';
import { formatNumber } from './table.ts';
import { isHigherBetter } from './workloads.ts';

const CHARTED = ['w1', 'w2-200', 'w3', 'w5-loop'];
const PANEL_WIDTH = 420;
const HEADING_HEIGHT = 56;
const ROW_HEIGHT = 24;
const BARS_LEFT = 140;
const MAX_BAR_WIDTH = 215;

const STYLE = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .title { font-size: 15px; font-weight: 600 }
  .note { font-size: 12px; fill: #59636e }
  .longhaul text { font-weight: 600 }
  .longhaul rect { fill: #0969da }
  .peer rect { fill: #afb8c1 }`;

/** Returns an SVG with one bar chart for each outcome that `CHARTED` names. */
export function drawChart(outcomes: Outcome[], caption: string): string {
  const charted = outcomes.filter(({ name }) => CHARTED.includes(name));
  const panelHeight =
    HEADING_HEIGHT + ROW_HEIGHT * Math.max(0, ...charted.map((outcome) => selectRows(outcome).length)) + 8;
  const panels = charted.map((outcome, index) => {
    const offset = `${(index % 2) * PANEL_WIDTH} ${Math.floor(index / 2) * panelHeight}`;
    return `<g transform="translate(${offset})">\n${drawPanel(outcome)}\n</g>`;
  });
  const height = Math.ceil(charted.length / 2) * panelHeight + 32;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${2 * PANEL_WIDTH} ${height}" role="img">
<title>Longhaul and its peers in one benchmark run</title>
<style>${STYLE}</style>
<rect width="100%" height="100%" rx="6" fill="#fff"/>
${panels.join('\n')}
<text class="note" x="16" y="${height - 12}">${caption}</text>
</svg>
`;
}

/** Returns one row per runtime, for the first protocol that it supports, best first. */
function selectRows({ rows, workload }: Outcome): Row[] {
  const isFirst = (row: Row): boolean =>
    row === rows.find(({ implementation }) => implementation.name === row.implementation.name);
  return rankRows(
    rows.filter((row) => row.implementation.role !== 'baseline' && isFirst(row)),
    workload.figures[0],
  );
}

function drawPanel(outcome: Outcome): string {
  const [figure] = outcome.workload.figures;
  const rows = selectRows(outcome);
  const largest = Math.max(...rows.map((row) => getMedianFigure(row, figure)));
  const drawBar = (row: Row, index: number): string => {
    const value = getMedianFigure(row, figure);
    const width = Math.max(1, Math.round((value / largest) * MAX_BAR_WIDTH));
    return (
      `<g class="${row.implementation.role}" transform="translate(${BARS_LEFT} ${HEADING_HEIGHT + index * ROW_HEIGHT})">` +
      `<text x="-8" y="13" text-anchor="end">${row.implementation.name}</text><rect width="${width}" height="17" rx="2"/>` +
      `<text x="${width + 6}" y="13">${formatNumber(value)}</text></g>`
    );
  };
  return [
    `<text class="title" x="16" y="28">${outcome.workload.title}</text>`,
    `<text class="note" x="16" y="45">${figure}; ${isHigherBetter(figure) ? 'higher' : 'lower'} is better</text>`,
    ...rows.map(drawBar),
  ].join('\n');
}
