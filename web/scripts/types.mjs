// Reads the board's OpenRPC document on stdin, and writes its types to src/api/schema.gen.ts.
import { writeFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

/**
 * @typedef {import("json-schema-to-typescript").JSONSchema} Schema
 * @typedef {{name: string, required?: boolean, description?: string, schema: Schema}} Descriptor
 * @type {{methods: {name: string, params: Descriptor[], result: Descriptor}[], components: {schemas: Record<string, Schema>}}}
 */
const document = JSON.parse(await text(process.stdin), (key, value) =>
  // Reflection allows null for any list, and the API gives an empty one.
  key === "type" && Array.isArray(value) && value.includes("array") ? value.filter((type) => type !== "null") : value,
);

/** @type {(properties: Record<string, Schema>, required?: string[]) => Schema} */
const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

for (const [title, schema] of Object.entries(document.components.schemas)) {
  // The fields param can leave out any key of a view. The page says which it asked for with Pick.
  Object.assign(schema, { title, required: schema.required ?? Object.keys(schema.properties ?? {}) });
}

const methods = document.methods.map(({ name, params, result }) => [
  name,
  object({
    params: object(
      Object.fromEntries(params.map(({ name, schema, description }) => [name, { ...schema, description }])),
      params.filter((param) => param.required).map((param) => param.name),
    ),
    result: result.schema,
  }),
]);
const shared = Object.keys(document.components.schemas).map((name) => [name, { $ref: `#/components/schemas/${name}` }]);
const root = object({ methods: object(Object.fromEntries(methods)), shared: object(Object.fromEntries(shared)) });

await writeFile(
  new URL("../src/api/schema.gen.ts", import.meta.url),
  await compile({ ...root, components: document.components }, "API", { bannerComment: "// Written by: npm run types" }),
);
