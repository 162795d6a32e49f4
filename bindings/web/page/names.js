// The names of files and puzzles.

/** A Mac spells accents in its own way. @param {string} path */
export const fileNameOf = (path) => path.slice(path.lastIndexOf("/") + 1).normalize();

/**
 * The first name that is not taken, in any letter case. `numbered` is given "", then " 2", " 3" and so on.
 * @type {(taken: string[], numbered: (number: string) => string) => string}
 */
export function unlike(taken, numbered) {
  const lowered = new Set(taken.map((name) => name.toLowerCase()));
  let name = numbered("");
  for (let number = 2; lowered.has(name.toLowerCase()); number++) name = numbered(` ${number}`);
  return name;
}
