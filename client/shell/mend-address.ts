/** A link that was cut short can end inside an escape, on which the router throws. Its % then stands for itself. */
export function mended(address: string) {
  try {
    decodeURIComponent(address);
    return address;
  } catch {
    return address.replaceAll("%", "%25");
  }
}

export function mendAddress() {
  const { pathname, search, hash } = location;
  const address = mended(pathname) + search + mended(hash);
  if (address !== pathname + search + hash)
    history.replaceState(history.state, "", location.origin + address);
}
