import { create } from 'zustand';

export type Theme = 'light' | 'dark';
export type ThemeChoice = Theme | 'system';

const STORAGE_KEY = 'playhead-theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export const useTheme = create<{ choice: ThemeChoice; theme: Theme }>(() => ({ choice: 'system', theme: 'light' }));

export function chooseTheme(choice: ThemeChoice): void {
  localStorage.setItem(STORAGE_KEY, choice);
  applyTheme();
}

function applyTheme(): void {
  const stored = localStorage.getItem(STORAGE_KEY);
  const choice = stored === 'light' || stored === 'dark' ? stored : 'system';
  const theme = choice !== 'system' ? choice : systemIsDark.matches ? 'dark' : 'light';
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ choice, theme });
}

systemIsDark.addEventListener('change', applyTheme);
applyTheme();
