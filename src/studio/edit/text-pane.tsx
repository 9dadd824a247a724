import { setText, texts } from "../state/files.js";
import { openFile } from "../state/view.js";

export function TextPane() {
  const file = openFile.value;
  return (
    <textarea
      aria-label={file}
      style="flex: 1"
      value={texts.value.get(file)}
      onInput={({ currentTarget }) => setText(file, currentTarget.value)}
    />
  );
}
