export function StopBar() {
  return null;
}
