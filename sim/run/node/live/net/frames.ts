import type { Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';
import { assert } from '../../../../../src/support/assert.js';

export const MAX_FRAME_BYTES = 16 << 20;
const LENGTH_BYTES = 4;

/** A frame is its length and then one value. Unlike JSON, the encoding keeps Infinity. */
export function writeFrame(socket: Socket, value: object): void {
  const body = serialize(value);
  assert(body.length <= MAX_FRAME_BYTES, 'a message is too large to send');
  const length = Buffer.allocUnsafe(LENGTH_BYTES);
  length.writeUInt32BE(body.length);
  if (socket.writable) {
    socket.write(Buffer.concat([length, body]));
  }
}

function decode(body: Buffer): object | undefined {
  try {
    const value: unknown = deserialize(body);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A frame that is too large or makes no sense closes the connection. */
export function readFrames<Value>(socket: Socket, onFrame: (value: Value) => void): void {
  let unread: Buffer = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    unread = unread.length === 0 ? chunk : Buffer.concat([unread, chunk]);
    while (unread.length >= LENGTH_BYTES) {
      const length = unread.readUInt32BE();
      const isTooLarge = length > MAX_FRAME_BYTES;
      if (!isTooLarge && unread.length < LENGTH_BYTES + length) {
        return;
      }
      const value = isTooLarge ? undefined : decode(unread.subarray(LENGTH_BYTES, LENGTH_BYTES + length));
      if (value === undefined) {
        socket.destroy();
        return;
      }
      unread = unread.subarray(LENGTH_BYTES + length);
      onFrame(value as Value);
    }
  });
  socket.resume();
}
