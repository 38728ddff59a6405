// The process of one worker in a live run.
import { buffer } from 'node:stream/consumers';
import { deserialize } from 'node:v8';
import type { Briefing } from '../protocol.js';
import { LiveAgent } from './live-agent.js';

async function main(): Promise<void> {
  const briefing = deserialize(await buffer(process.stdin)) as Briefing;
  const agent = new LiveAgent(briefing);
  process.on('uncaughtException', (error) => agent.breakDown(error));
  await agent.start();
}

void main();
