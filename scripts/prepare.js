// @ts-check
// npm builds a git dependency only through `prepare`. pnpm runs `prepare` after every install in a checkout
// too, where no build is needed, and builds through `prepack` when it packs.
import { execSync } from 'node:child_process';

if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) execSync('npm run prepack', { stdio: 'inherit' });
