/**
 * The desk's modes. A new one is a file in this folder and a line here; `mode.d.ts` lists what it must say.
 */

import { audit } from "./audit.js";
import { compare } from "./compare.js";
import { edit } from "./edit.js";
import { label } from "./label.js";

/** By the name in the page's address, in the order of the menu. @type {Record<string, Mode>} */
export const MODES = { label, edit, audit, compare };

/** Stands in for a name that is no mode, while the desk shows the server's refusal of it. */
const UNKNOWN = { ...label, orders: undefined };

/** @param {Session} session @returns {Mode} */
export const modeOf = ({ mode }) => (Object.hasOwn(MODES, mode) ? MODES[mode] : UNKNOWN);
