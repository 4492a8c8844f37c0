/** A package's file, packed by Brotli and in base64; see build/embed-wasm.mjs. */
declare module 'embedded:*' {
  const data: string;
  export default data;
}
