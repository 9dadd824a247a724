export function ConnectPane() {
  return null;
}
