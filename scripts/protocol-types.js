// Usage: duckhall schema | node scripts/protocol-types.js. Writes the types that tsc checks the browser against.

import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

const schema = await json(process.stdin);
const options = { additionalProperties: false, unreachableDefinitions: true };
// Definitions that nothing refers to are compiled only under a root that is an object.
const types = await compile({ type: "object", $defs: schema.$defs }, "Protocol", options);
writeFileSync("client/duckhall/web/protocol.d.ts", types);
