// Makes one call and never closes its source. With `stay` it then waits to be killed.
import { createSourceDriver } from './source-driver.ts';

const [servers, tool, stay] = process.argv.slice(2);
console.log((await createSourceDriver(JSON.parse(servers)).callTool(tool)).content);
if (stay) setTimeout(() => {}, 60_000);
