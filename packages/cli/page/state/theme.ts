const STORAGE_KEY = 'longhaul theme';

export function restoreTheme(): void {
  const theme = localStorage.getItem(STORAGE_KEY);
  if (theme) document.documentElement.dataset.theme = theme;
}

export function toggleTheme(): void {
  const systemTheme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  localStorage.setItem(STORAGE_KEY, (localStorage.getItem(STORAGE_KEY) ?? systemTheme) === 'dark' ? 'light' : 'dark');
  restoreTheme();
}
