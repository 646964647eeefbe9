// A script as text for the end of a link: UTF-8, compressed by zlib, which adds a checksum, and then
// in the URL form of base64.

const LARGEST_SCRIPT = 256 << 10;
const LONGEST_CODE = 64 << 10;
const LIMITS = "a link holds up to 256 KiB of script, packed into 65,536 characters";

export class LinkError extends Error {}

export async function pack(script: string): Promise<string> {
  const bytes = new Blob([script]);
  const tooLarge = new LinkError(`This script is too large for a link: ${LIMITS}.`);
  if (bytes.size > LARGEST_SCRIPT) throw tooLarge;
  const packed = new Response(bytes.stream().pipeThrough(new CompressionStream("deflate")));
  const letters = Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) =>
    String.fromCharCode(byte),
  );
  const code = btoa(letters.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (code.length > LONGEST_CODE) throw tooLarge;
  return code;
}

export async function unpack(code: string): Promise<string> {
  const tooLarge = new LinkError(`This link is too large to open: ${LIMITS}.`);
  if (code.length > LONGEST_CODE) throw tooLarge;
  let size = 0;
  try {
    const letters = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    const reader = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .getReader();
    const decoder = new TextDecoder("utf-8", { fatal: true });
    let script = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      size += piece.value.length;
      if (size > LARGEST_SCRIPT) throw tooLarge;
      script += decoder.decode(piece.value, { stream: true });
    }
    return script + decoder.decode();
  } catch (error) {
    if (error === tooLarge) throw error;
    throw new LinkError("This link is damaged. It may have been cut short when it was copied.");
  }
}
