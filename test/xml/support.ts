/** A version 4 file whose main tree starts on line 2. */
export function xml(main, subtrees = {}, more = "") {
  const others = Object.entries(subtrees).map(
    ([id, root]) => `<BehaviorTree ID="${id}">${root}</BehaviorTree>\n`,
  );
  const opening = '<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">';
  return `${opening}\n${main}\n</BehaviorTree>\n${others.join("")}${more}</root>`;
}

export function version3(main, subtrees = {}, more = "") {
  return xml(main, subtrees, more).replace('"4"', '"3"');
}

/** Two top trees, and nothing to say which runs. */
export const PROJECT = `<root BTCPP_format="4">
  <BehaviorTree ID="Creep"><SubTree ID="Go" speed="20"/></BehaviorTree>
  <BehaviorTree ID="Dash"><SubTree ID="Go" speed="90"/></BehaviorTree>
  <BehaviorTree ID="Go"><Drive left="{speed}" right="{speed}"/></BehaviorTree>
</root>`;
