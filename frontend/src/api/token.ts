const storageKey = 'cairn.token';

/** Moves the token that `cairn serve` prints out of the address bar, and says whether there was one. */
export function adoptToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  localStorage.setItem(storageKey, token);
  history.replaceState(null, '', '#/');
  return true;
}

export function storedToken(): string | null {
  return localStorage.getItem(storageKey);
}
