const prefersDark = matchMedia('(prefers-color-scheme: dark)');

export function currentTheme() {
  return document.documentElement.dataset.theme ?? (prefersDark.matches ? 'dark' : 'light');
}

function switchTheme() {
  document.documentElement.dataset.theme = currentTheme() === 'dark' ? 'light' : 'dark';
  announceTheme();
}

function announceTheme() {
  document.getElementById('theme').setAttribute('aria-pressed', currentTheme() === 'dark');
  document.querySelector('mutation-test-report-app')?.setAttribute('theme', currentTheme());
}

/** The page follows the system until the reader chooses. */
export function startTheme(toggle) {
  toggle.hidden = false;
  toggle.addEventListener('click', switchTheme);
  prefersDark.addEventListener('change', announceTheme);
  announceTheme();
}
