// Text as people type or paste it.

const LONGEST_CODE = 64;

/**
 * The room code in a link, whatever surrounds it, or else the text itself. The server forgives case and dashes.
 * @param {string} text
 */
export const roomCode = (text) =>
  (text.match(/[?&]room=([a-z0-9]{8})/i)?.[1] ?? text.match(/[?&]room=([^&#]*)/)?.[1] ?? text)
    .replace(/\p{P}+$/u, "")
    .slice(0, LONGEST_CODE);

/**
 * The code in a sign-in link, whatever surrounds it, or a bare one: three groups of four, unlike a room's two.
 * @param {string} text
 */
export const linkCode = (text) =>
  (text.match(/#link=([^\s&]+)/) ?? text.match(/^((?:[a-z0-9]{4}[\s\p{Pd}]*){3})\p{P}*$/iu))?.[1].replace(
    /\p{P}+$/u,
    "",
  );

/**
 * Whether the text would show as nothing at all.
 * @param {string} text
 */
export const isBlank = (text) => /^[\s\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{M}\u2800]*$/u.test(text);
