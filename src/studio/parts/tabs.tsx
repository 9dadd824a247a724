interface Props<Id extends string> {
  readonly label: string;
  readonly ids: readonly Id[];
  readonly chosen: Id;
  readonly choose: (id: Id) => void;
  readonly titleOf: (id: Id) => string;
}

/** One stop for Tab. The arrows move within it. */
export function Tabs<Id extends string>({ label, ids, chosen, choose, titleOf }: Props<Id>) {
  function onKeyDown(event: KeyboardEvent): void {
    const at = ids.indexOf(chosen);
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const place = (wanted + ids.length) % ids.length;
    choose(ids[place]);
    (event.currentTarget as HTMLElement).querySelectorAll("button")[place].focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {ids.map((id) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === chosen}
          tabIndex={id === chosen ? 0 : -1}
          onClick={() => choose(id)}
        >
          {titleOf(id)}
        </button>
      ))}
    </div>
  );
}
