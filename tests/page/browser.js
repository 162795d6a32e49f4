// The browser that the tests drive: Chromium, or Firefox if BROWSER says so. Playwright is held at 1.64, since later
// versions send a command that Firefox ESR lacks.
import { execFileSync } from "node:child_process";
import { chromium, firefox } from "playwright-core";

export const isFirefox = process.env.BROWSER === "firefox";
/** For a test that needs Chromium's own protocol or flags. */
export const onlyChromium = { skip: isFirefox };

/** @param {string} program */
const pathOf = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

/** @param {string[]} args */
export const launch = (args = []) =>
  isFirefox ? firefox.launch({ channel: "moz-firefox", executablePath: pathOf("firefox-esr") }) : chromium.launch({ executablePath: pathOf("chromium"), args });
