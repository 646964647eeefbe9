// What build.js reads from the rest of the tree and puts into the bundle.

interface Signature {
  name: string;
  parameters: string;
}

interface Example {
  /** Its path from lang-examples/, without ".mt". */
  name: string;
  title: string;
  group: string;
  text: string;
}

declare const VOCABULARY: { keywords: string[]; builtins: Signature[]; stage: Signature[] };
declare const EXAMPLES: [Example, ...Example[]];
declare const WORKER_SOURCE: string;

declare module "mt.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
