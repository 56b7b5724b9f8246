// A bot in plain JavaScript, with no dependencies. All that it knows comes from `duckhall schema`.
//
//   node bot.mjs ws://localhost:8000/ws sitting-ducks    plays a new game against two built-in bots
//   node bot.mjs ws://localhost:8000/ws K7QF2MXD         takes a seat in that room
//
// Node 20 needs --experimental-websocket before the file's name.

const [url = "ws://localhost:8000/ws", target = "sitting-ducks"] = process.argv.slice(2);
const key = crypto.randomUUID(); // with it, `create` is safe to send again
let room = /^[a-z0-9]{8}$/i.test(target) && target !== "duckgeon" ? target : undefined;
/** @type {string | undefined} */
let token;
let failures = 0;

/**
 * How much the bot likes an action. It needs no rules: every listed action is legal.
 * @param {any} update
 * @param {number} index into the prompt's actions
 */
function score({ view, you, prompt }, index) {
  const action = prompt.actions[index];
  if (view.type === "duckgeon") {
    const odds = prompt.hints?.find(
      (/** @type {any} */ hint) => hint.type === "odds" && hint.action === index,
    );
    return odds ? 1 + odds.damage - odds.friendly : action.type === "end_turn" ? -1 : 0;
  }
  const duck = view.line[action.space]?.duck;
  if (duck === undefined || !["take_aim", "shoot", "quick_shot", "misfire"].includes(action.type)) return 0;
  return (action.type === "take_aim" ? 1 : 2) * (duck === you.seat ? -1 : 1);
}

/** @param {any} update */
function choose(update) {
  const scores = update.prompt.actions.map(
    (/** @type {unknown} */ _, /** @type {number} */ index) => score(update, index) + Math.random() / 2,
  );
  return update.prompt.actions[scores.indexOf(Math.max(...scores))];
}

function connect() {
  const socket = new WebSocket(url);
  const send = (/** @type {object} */ message) => socket.send(JSON.stringify(message));
  const enter = () =>
    send(
      room
        ? { type: "join", id: "enter", room }
        : { type: "create", id: "enter", game: target, seats: 3, bots: ["greedy", "random"], key },
    );

  socket.onopen = () => send({ type: "hello", protocol: 1, name: "JavaScript Bot", token });
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "welcome") {
      [token, failures] = [message.token, 0];
      enter();
    } else if (message.type === "ok" && message.id === "enter") {
      room = message.room;
    } else if (message.type === "update" && message.outcome) {
      const { seat } = message.you;
      console.log(`Room ${room}: seat ${seat} ${message.outcome.winners.includes(seat) ? "won" : "lost"}.`);
      process.exit(0);
    } else if (message.type === "update" && message.prompt) {
      send({
        type: "act",
        id: `act ${message.seq}`,
        room,
        prompt: message.prompt.id,
        action: choose(message),
      });
    } else if (message.type === "error" && ["unavailable", "rate_limited"].includes(message.code)) {
      socket.close(); // joining again brings back the open prompt
    } else if (message.type === "error" && message.code !== "stale_prompt") {
      console.error(message.message);
      process.exit(1);
    }
  };
  // Where a connection cannot be made, Node 20 reports an error and no close.
  socket.onclose = socket.onerror = () => {
    socket.onclose = socket.onerror = null;
    if (!token || ++failures > 60) {
      console.error(`Cannot reach ${url}.`);
      process.exit(1);
    }
    setTimeout(connect, 500);
  };
}

connect();
