/** A version 4 file whose main tree starts on line 2. */
export function xml(main, subtrees = {}, more = "") {
  const others = Object.entries(subtrees).map(
    ([id, root]) => `<BehaviorTree ID="${id}">${root}</BehaviorTree>\n`,
  );
  const opening = '<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">';
  return `${opening}\n${main}\n</BehaviorTree>\n${others.join("")}${more}</root>`;
}
