// Calls one local tool in this process, and sends its duration and memory use to the parent.
import { localTools } from 'longhaul/tools';
import { callTool } from '../../call-tool.ts';
import { measureTime } from '../../statistics.ts';

const [root = '', name = '', input = ''] = process.argv.slice(2);
const source = localTools();
const idleMb = process.memoryUsage.rss() / 1e6;
const { wallMs } = await measureTime(() => callTool(source.tools, name, JSON.parse(input), [root]));
const figures = { ms: wallMs, 'MB before': idleMb, 'peak MB': (process.resourceUsage().maxRSS * 1024) / 1e6 };
await source.close?.();
process.send?.(figures, () => process.exit());
