// The websocket. It says hello, keeps a heartbeat, reconnects, and sends each request until it is answered.

import { recall, remember } from "./saved.js";

/** @import { Error as Refusal, Hello, Message, Ok, Request, Update, Welcome } from "./protocol.js" */
/**
 * @template T
 * @typedef {T extends { id: string } ? Omit<T, "id"> : never} WithoutId
 */
/**
 * @typedef {WithoutId<Request>} Ask A request, before it is given an id.
 * @typedef {{ request: Ask, settle: (answer: Ok | Refusal | Update) => void, early: boolean }} Pending
 * @typedef {{ enter: () => Promise<void>, receive: (message: Message) => void }} Subscriber
 * @typedef {object} Owner The page, as its connection sees it.
 * @property {() => string} name The name to go by, if the server keeps none.
 * @property {(name: string) => void} renamed
 * @property {() => void} signedOut The server no longer takes this browser's token.
 * @property {() => void} changed
 */

const PROTOCOL = 1;
const SERVICE_RESTART = 1012;
const QUIET_MS = 10_000;
const ANSWER_MS = 5000;
const RETRY_MS = 1000;
const LONGEST_PAUSE_MS = 4000;
const RETRYABLE = ["unavailable", "rate_limited"];
/** Fewer failed handshakes than this, with HTTP working, may only be a server that was starting. */
const BLOCKED_AFTER = 3;
const BLOCKED =
  "The server is up, but something on the way to it, such as a proxy, does not pass websockets.";

/** The server refused a request. */
export class Refused extends Error {
  /** @param {Pick<Refusal, "code" | "message">} refusal */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** Makes a request safe to send twice. `crypto.randomUUID` is missing on plain HTTP. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Connection {
  /** @type {"connecting" | "online" | "offline" | "outdated"} */
  state = "connecting";
  /** Why the server cannot serve us for now, in its own words. */
  error = "";
  /** Why no socket opens although the server is up. */
  obstacle = "";
  /** @type {Welcome | undefined} */
  welcome;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Subscriber | undefined} */
  #subscriber;
  /** @type {Map<string, Pending>} */
  #pending = new Map();
  #greeted = false;
  #tokenSent = "";
  #lastId = 0;
  #failures = 0;
  /** Handshakes in a row that failed while the server answered over HTTP. */
  #failedHandshakes = 0;
  #timer = 0;
  /** @type {{ link: string, key: string, resolve: (welcome: Welcome) => void, reject: (error: Refused) => void } | undefined} */
  #signingIn;
  #owner;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    addEventListener("online", () => this.#check());
    addEventListener("offline", () => this.#check());
    document.addEventListener("visibilitychange", () => document.hidden || this.#check());
    this.connect();
  }

  /** The id of this browser's player, once the server has told it. */
  get player() {
    return this.welcome?.player;
  }

  /** Open a new socket. The server forgets which rooms the old one was in. */
  connect() {
    this.#close();
    if (this.state === "online") this.state = "connecting";
    const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#handshakeFailed();
    socket.onopen = () => {
      this.#failedHandshakes = 0;
      this.obstacle = "";
      socket.onclose = ({ code }) => this.#reconnect(code === SERVICE_RESTART && this.#greeted);
      this.#sayHello();
    };
    this.#setTimer(2 * ANSWER_MS, () => this.#reconnect());
  }

  /**
   * Spend a link code, and become its player.
   * @param {string} link
   * @returns {Promise<Welcome>}
   */
  signIn(link) {
    return new Promise((resolve, reject) => {
      this.#signingIn = { link, key: randomKey(), resolve, reject };
      this.#pending.clear();
      this.connect();
    });
  }

  /**
   * Follow one room until the signal aborts. On each new socket it is entered before anything else is sent.
   * @param {Subscriber} subscriber
   * @param {AbortSignal} signal
   */
  subscribe(subscriber, signal) {
    this.#subscriber = subscriber;
    if (this.#greeted) subscriber.enter();
    signal.addEventListener("abort", () => {
      this.#subscriber = undefined;
      if (this.#socket) this.connect(); // unlike `leave`, this keeps the seat
    });
  }

  /**
   * @param {Ask} request
   * @param {{ early?: boolean }} how An early request goes ahead of those that wait, and is lost with its socket.
   * @returns {Promise<Ok>} For an act, only the success has meaning.
   */
  ask(request, { early = false } = {}) {
    const id = String(++this.#lastId);
    return new Promise((resolve, reject) => {
      /** @type {Pending["settle"]} */
      const settle = (answer) => {
        if (answer.type === "error") reject(new Refused(answer));
        else resolve(answer.type === "ok" ? answer : { type: "ok", id });
      };
      this.#pending.set(id, { request, settle, early });
      this.#send(id);
    });
  }

  /**
   * Give up on some requests. Their promises never settle.
   * @param {(pending: Pending) => boolean} which
   */
  drop(which) {
    for (const [id, pending] of this.#pending) if (which(pending)) this.#pending.delete(id);
  }

  /** @param {string} id */
  #send(id) {
    const pending = this.#pending.get(id);
    if (!pending || !this.#greeted || !(pending.early || this.state === "online")) return;
    this.#socket?.send(JSON.stringify({ ...pending.request, id }));
  }

  #sayHello() {
    this.#tokenSent = recall("token");
    const token = this.#tokenSent || undefined;
    const { link, key } = this.#signingIn ?? {};
    /** @type {Hello} */
    const hello = {
      type: "hello",
      protocol: PROTOCOL,
      known_as: this.#owner.name(),
      token,
      link,
      key,
      words: true,
    };
    this.#socket?.send(JSON.stringify(hello));
  }

  /** @param {Message} message */
  #receive(message) {
    this.#setTimer(QUIET_MS, () => this.#check());
    if (message.type === "welcome") this.#onWelcome(message);
    else if (message.type === "renamed") this.#owner.renamed(message.name);
    else if (message.type === "error" && !this.#greeted) this.#onHelloRefused(message);
    else if (message.type === "ok" || (message.type === "error" && message.id))
      this.#onAnswer(message.id, message);
    else {
      this.#subscriber?.receive(message);
      if (message.type === "update") this.#onAnswer(message.ack, message);
    }
  }

  /** @param {Welcome} welcome */
  async #onWelcome(welcome) {
    if (!this.#signingIn && recall("token") !== this.#tokenSent) return this.connect(); // another tab changed it
    remember("token", welcome.token);
    this.welcome = welcome;
    this.#greeted = true;
    if (welcome.name && (this.#signingIn || welcome.name !== this.#owner.name()))
      this.#owner.renamed(welcome.name);
    this.#signingIn?.resolve(welcome);
    this.#signingIn = undefined;
    await this.#subscriber?.enter();
    this.#failures = 0;
    this.#setState("online");
    for (const [id, { early }] of this.#pending) if (!early) this.#send(id);
  }

  /** @param {Refusal} refusal */
  #onHelloRefused({ code, message }) {
    if (code === "unsupported_protocol") {
      this.#close();
      this.#setState("outdated", message);
    } else if (this.#signingIn && code !== "unavailable") {
      this.#signingIn.reject(new Refused({ code, message }));
      this.#signingIn = undefined;
      this.connect();
    } else if (code === "bad_token") {
      remember("token", "");
      this.#pending.clear();
      this.#owner.signedOut();
      this.connect();
    } else this.#reconnect(false, message);
  }

  /**
   * @param {string | null | undefined} id
   * @param {Ok | Refusal | Update} answer
   */
  #onAnswer(id, answer) {
    const pending = id && this.#pending.get(id);
    if (!pending) return;
    if (answer.type === "error" && RETRYABLE.includes(answer.code)) {
      const socket = this.#socket;
      setTimeout(() => socket === this.#socket && this.#send(id), RETRY_MS);
      this.#setState(this.state, answer.message);
      return;
    }
    this.#pending.delete(id);
    if (this.error && pending.request.type !== "ping") this.#setState(this.state);
    pending.settle(answer);
  }

  /** Find out now whether the server can still be heard. */
  #check() {
    if (this.state === "outdated") return;
    if (this.#greeted) {
      this.ask({ type: "ping" }, { early: true });
      this.#setTimer(ANSWER_MS, () => this.#reconnect(true));
    } else if (!this.#socket) this.connect();
  }

  /** A page cannot see why a handshake failed, so this asks the server over HTTP. */
  async #handshakeFailed() {
    this.#reconnect();
    const diagnosis = await fetch(`diagnosis?origin=${encodeURIComponent(location.origin)}`)
      .then((response) => (response.ok ? response.json() : undefined))
      .catch(() => undefined);
    this.#failedHandshakes = diagnosis ? this.#failedHandshakes + 1 : 0;
    this.obstacle = diagnosis?.problem ?? (this.#failedHandshakes >= BLOCKED_AFTER ? BLOCKED : "");
    this.#owner.changed();
  }

  #reconnect(atOnce = false, error = "") {
    this.#close();
    this.#setState("offline", error);
    const pause = Math.min(LONGEST_PAUSE_MS, 250 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#setTimer(atOnce ? 0 : pause, () => this.connect());
  }

  #close() {
    clearTimeout(this.#timer);
    this.drop(({ early }) => early);
    const socket = this.#socket;
    this.#socket = undefined;
    this.#greeted = false;
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  /**
   * Replace the one timer: a connection waits for one thing at a time.
   * @param {number} ms
   * @param {() => void} then
   */
  #setTimer(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }

  /** @param {Connection["state"]} state */
  #setState(state, error = "") {
    this.state = state;
    this.error = error;
    this.#owner.changed();
  }
}
