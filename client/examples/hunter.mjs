// hunter.mjs; run with: duckhall arena sitting-ducks "run:node hunter.mjs" random random random
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { type, view, you, actions } = JSON.parse(line);
  if (type !== "turn") continue;
  const attack = actions.find((/** @type {{ type: string, space: number }} */ action) => {
    if (!["shoot", "quick_shot", "take_aim"].includes(action.type)) return false;
    return (view.line[action.space].duck ?? you.seat) !== you.seat;
  });
  console.log(JSON.stringify(attack ?? actions[0]));
}
