const prefersDark = matchMedia('(prefers-color-scheme: dark)');

export function currentTheme() {
  return document.documentElement.dataset.theme ?? (prefersDark.matches ? 'dark' : 'light');
}

export function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  announceTheme();
}

function announceTheme() {
  document.getElementById('theme').setAttribute('aria-pressed', currentTheme() === 'dark');
  document.querySelector('mutation-test-report-app')?.setAttribute('theme', currentTheme());
}

/** The page follows the system until the reader chooses. */
export function startTheme(toggle) {
  toggle.hidden = false;
  toggle.addEventListener('click', () => setTheme(currentTheme() === 'dark' ? 'light' : 'dark'));
  prefersDark.addEventListener('change', announceTheme);
  announceTheme();
}
