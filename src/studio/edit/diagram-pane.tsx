export function DiagramPane() {
  return null;
}
