import { render } from 'preact';
import { App } from './screens/app.tsx';
import { resumeCommands } from './state/commands.ts';
import { installShortcuts } from './state/shortcuts.ts';
import { installLayoutGuard } from './state/layout-guard.ts';
import { restoreTheme } from './state/theme.ts';

restoreTheme();
installLayoutGuard();
installShortcuts();
resumeCommands();
render(<App />, document.body);
