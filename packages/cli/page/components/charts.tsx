import type { ComponentChildren, VNode } from 'preact';

export interface Column {
  label: string;
  /** Maps a series name to its value, in stacking order from the bottom. An unknown value is absent. */
  values: Record<string, number | undefined>;
}

interface ColumnChartProps {
  title: string;
  columns: Column[];
  formatValue(value: number): string;
  emptyText: string;
}

export function ColumnChart({ title, columns, formatValue, emptyText }: ColumnChartProps): VNode {
  const getParts = ({ values }: Column): [string, number][] =>
    Object.entries(values).flatMap(([series, value]) => (value === undefined ? [] : [[series, value]]));
  const maximum = Math.max(0, ...columns.map((column) => getParts(column).reduce((sum, [, value]) => sum + value, 0)));
  const seriesNames = [...new Set(columns.flatMap(getParts).map(([series]) => series))];
  return (
    <figure class="chart">
      <figcaption>
        <h2>{title}</h2>
        {seriesNames.length > 1 && seriesNames.map((series) => <span class={`key ${series}`}>{series}</span>)}
      </figcaption>
      {maximum === 0 ? (
        <p class="empty">{emptyText}</p>
      ) : (
        <>
          <small>{formatValue(maximum)}</small>
          <div class="plot">
            {columns.map((column) => {
              const figures = getParts(column).map(([series, value]) => `${series} ${formatValue(value)}`);
              const label = `${column.label}: ${figures.join(', ') || 'none recorded'}`;
              return (
                <div key={column.label} role="img" title={label} aria-label={label}>
                  {getParts(column).map(([series, value]) => (
                    <i class={series} style={{ height: `${(100 * value) / maximum}%` }} />
                  ))}
                </div>
              );
            })}
          </div>
          <small>
            <span>{columns[0]?.label}</span>
            <span>{columns.length > 1 && columns.at(-1)?.label}</span>
          </small>
        </>
      )}
    </figure>
  );
}

interface BarChartProps {
  title: string;
  series: string;
  bars: { key: string; label: ComponentChildren; value: number; text: string }[];
  emptyText: string;
}

export function BarChart({ title, series, bars, emptyText }: BarChartProps): VNode {
  const maximum = Math.max(...bars.map(({ value }) => value));
  return (
    <figure class="chart">
      <figcaption>
        <h2>{title}</h2>
      </figcaption>
      {bars.length === 0 && <p class="empty">{emptyText}</p>}
      <ul class="bars">
        {bars.map(({ key, label, value, text }) => (
          <li key={key}>
            <span class="truncate">{label}</span>
            <span>
              <i class={series} style={{ width: `${(100 * value) / (maximum || 1)}%` }} />
            </span>
            <b>{text}</b>
          </li>
        ))}
      </ul>
    </figure>
  );
}
