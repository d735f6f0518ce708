const prefersDark = matchMedia('(prefers-color-scheme: dark)');

const KEY = 'test-architect-theme';

/** A sandboxed page, as some CI systems serve it, is refused any storage. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function currentTheme() {
  return document.documentElement.dataset.theme ?? (prefersDark.matches ? 'dark' : 'light');
}

function switchTheme() {
  document.documentElement.dataset.theme = currentTheme() === 'dark' ? 'light' : 'dark';
  stored((storage) => storage.setItem(KEY, currentTheme()));
  announceTheme();
}

function announceTheme() {
  document.getElementById('theme').setAttribute('aria-pressed', currentTheme() === 'dark');
  document.querySelector('mutation-test-report-app')?.setAttribute('theme', currentTheme());
}

/** The page follows the system until the reader chooses. */
export function startTheme(toggle) {
  const chosen = stored((storage) => storage.getItem(KEY));
  if (chosen) document.documentElement.dataset.theme = chosen;
  toggle.hidden = false;
  toggle.addEventListener('click', switchTheme);
  prefersDark.addEventListener('change', announceTheme);
  announceTheme();
}
